"""The `azul` command. Each subcommand is a module of this package, imported only when it is called."""

import gc
import os
import sys
from typing import TYPE_CHECKING

from azul_core.errors import warnings_to
from azul_search.cli import quick_hint
from azul_search.cli.process import catch_sigterm, interrupted_status, show_warning
from azul_search.cli.streams import drop_unwritable_output, prepare_streams

# The summaries stand here so that `azul --help` imports no command.
SECTIONS = {
    "For players": {
        "hint": "Find the best moves in a position.",
        "rollout": "Play moves out to the end, many times.",
        "show": "Draw a position, or convert it.",
        "new": "Deal a new game.",
        "review": "Judge every move of a game, or sum up many games.",
        "drill": "Try your mistakes again, or solve puzzles.",
        "play": "Play in the terminal.",
        "serve": "Open the analysis board in a browser.",
    },
    "For programs": {
        "engine": "Answer JSON requests on stdin.",
        "schema": "Print the protocol's JSON Schema.",
    },
    "For engine work": {
        "bench": "Measure the speeds and the search's signature.",
        "perft": "Count the lines of play to a depth.",
        "match": "Play two engines against each other.",
        "selfplay": "Play games for training data.",
        "train": "Train a network.",
    },
}
COMMANDS = [name for section in SECTIONS.values() for name in section]

if TYPE_CHECKING:
    from azul_search.cli.group import azul as azul
else:

    def __getattr__(name: str) -> object:
        """The Click group, which a quick hint does without."""
        if name != "azul":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from azul_search.cli.group import azul

        return azul


def main() -> None:
    prepare_streams()
    catch_sigterm()
    try:
        if plain := quick_hint.recognise(sys.argv[1:]):
            with warnings_to(show_warning):
                if (succeeded := quick_hint.run(*plain)) is not None:
                    os._exit(0 if succeeded else 1)  # all is flushed, and Python's own way out takes a twentieth more
        from azul_search.cli.group import azul

        azul(prog_name="azul")
    except KeyboardInterrupt:
        sys.exit(interrupted_status())
    except BrokenPipeError:
        sys.exit(1)
    except (OSError, MemoryError) as error:
        from azul_search.cli.errors import describe_error

        sys.exit(f"Error: {describe_error(error)}")
    finally:
        drop_unwritable_output()
        gc.freeze()  # Python's last collections would take far longer than a quick hint
