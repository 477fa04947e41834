"""`python -m azul_search` is the `azul` command."""

from azul_search.cli import main

if __name__ == "__main__":
    main()
