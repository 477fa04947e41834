"""The `azul` command. Each subcommand is a module of this package, imported only when it is called."""

import gc
import importlib
import os
import signal
import sys
from types import FrameType
from typing import NoReturn

import click

import azul_search
from azul_core import AzulError, AzulWarning
from azul_core.errors import warnings_to
from azul_core.machine.files import printable
from azul_core.notation import spelling

# The summaries stand here so that `azul --help` imports no command.
SECTIONS = {
    "For players": {
        "hint": "Find the best moves in a position.",
        "show": "Draw a position, or convert it.",
        "new": "Deal a new game.",
        "review": "Judge every move of a game.",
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


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
            gc.freeze()
            gc.enable()  # __main__.py holds collection back while modules load
            return command
        if ctx.resilient_parsing:
            return None
        ctx.fail(f"No such command {cmd_name!r}. {spelling.nearest(cmd_name, COMMANDS)}")

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, summaries in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl(list(summaries.items()))

    def invoke(self, ctx: click.Context) -> None:
        try:
            with warnings_to(_show_warning):
                super().invoke(ctx)
        except click.ClickException as error:
            # It may quote an argument.
            vars(error)["message"] = "\n".join(printable(line) for line in error.message.split("\n"))
            raise
        except AzulError as error:
            raise click.ClickException(describe_error(error)) from None
        except BrokenPipeError:
            raise  # Click ends quietly on it
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(printable(f"{where}{error.strerror or error}")) from None
        except MemoryError as error:
            raise click.ClickException(str(error) or "There is not enough memory") from None
        except KeyboardInterrupt:
            ctx.exit(128 + _ending_signal)


def _show_warning(warning: AzulWarning) -> None:
    click.echo(f"Warning: {printable(warning.message)}", err=True)


def describe_error(error: AzulError) -> str:
    return printable(f"{error.message} (at {error.field})" if error.field else error.message)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(azul_search.__version__, message="azul %(version)s")
def azul() -> None:
    """An engine for the board game Azul.

    \b
    Examples:
      azul new --seed 7 > opening.json
      azul hint opening.json --top 5
      azul serve

    `azul COMMAND --help` describes a command.
    """


_ending_signal = signal.SIGINT


def _terminate(number: int, frame: FrameType | None) -> NoReturn:
    """Gives SIGTERM the way out that Ctrl-C has, so that commands finish their output for both."""
    global _ending_signal
    _ending_signal = signal.Signals(number)
    raise KeyboardInterrupt


def main() -> None:
    signal.signal(signal.SIGTERM, _terminate)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    try:
        azul(prog_name="azul")
    finally:
        gc.freeze()  # Python's last collections would take far longer than a quick hint
