"""The `azul` command, which is also `python -m azul_search`."""

from azul_search.cli.main import main

if __name__ == "__main__":
    main()
