"""The `azul` command, which is also `python -m azul_search`."""

import gc


def main() -> None:
    gc.disable()  # imports make no garbage, and looking for it would take a tenth of a quick hint
    try:
        from azul_search import cli
    except KeyboardInterrupt:
        raise SystemExit(130) from None
    cli.main()


if __name__ == "__main__":
    main()
