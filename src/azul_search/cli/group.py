"""The commands as Click sees them. Each is a module of commands/, imported only when it is called."""

import importlib

import click

import azul_search
from azul_core import AzulError
from azul_core.errors import warnings_to
from azul_core.machine.files import printable
from azul_core.notation import spelling
from azul_search.cli.messages import describe_error
from azul_search.cli.process import interrupted_status, show_warning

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
            command: click.Command = importlib.import_module(f"{__package__}.commands.{cmd_name}").command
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
            with warnings_to(show_warning):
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
            ctx.exit(interrupted_status())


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
