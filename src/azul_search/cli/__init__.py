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
from azul_search.cli.errors import describe_error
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

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        match args:
            case ["help"] | ["help", "help" | "version"]:
                args = ["--help"]
            case ["help", name, *_]:
                args = [name, "--help"]
            case ["version"]:
                args = ["--version"]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        typed = ctx.args
        try:
            with warnings_to(_show_warning):
                super().invoke(ctx)
        except click.ClickException as error:
            # It may quote an argument.
            vars(error)["message"] = "\n".join(printable(line) for line in error.message.split("\n"))
            raise
        except BrokenPipeError:
            raise  # Click ends quietly on it
        except (AzulError, OSError, MemoryError) as error:
            command = self.get_command(ctx, ctx.invoked_subcommand) if ctx.invoked_subcommand else None
            raise click.ClickException(describe_error(error, command, typed)) from None
        except KeyboardInterrupt:
            ctx.exit(128 + _ending_signal)


def _show_warning(warning: AzulWarning) -> None:
    click.echo(f"Warning: {printable(warning.message)}", err=True)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(azul_search.__version__, message="azul %(version)s")
def azul() -> None:
    """An engine for the board game Azul.

    \b
    Examples:
      azul new --seed 7 > opening.json
      azul hint opening.json --top 5
      azul serve

    `azul help COMMAND` describes a command.
    """


_ending_signal = signal.SIGINT


def _terminate(number: int, frame: FrameType | None) -> NoReturn:
    """Gives SIGTERM the way out that Ctrl-C has, so that commands finish their output for both."""
    global _ending_signal
    _ending_signal = signal.Signals(number)
    raise KeyboardInterrupt


def main() -> None:
    prepare_streams()
    signal.signal(signal.SIGTERM, _terminate)
    if sys.platform != "win32":
        os.register_at_fork(after_in_child=lambda: signal.signal(signal.SIGTERM, signal.SIG_DFL))
    try:
        azul(prog_name="azul")
    except OSError as error:  # from printing the help
        sys.exit(f"Error: {describe_error(error)}")
    finally:
        drop_unwritable_output()
        gc.freeze()  # Python's last collections would take far longer than a quick hint
