"""`azul serve`: the analysis board."""

import errno
import threading
import webbrowser

import click

from azul_search import Engine
from azul_search.cli.options import engine_options

# The browser keeps the game, and links point, by port. So a busy port is an error, not a reason to take another.
DEFAULT_PORT = 8642


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="PORT",
    help="The port on 127.0.0.1. 0 takes any free one.",
)
@click.option("--no-browser", is_flag=True, help="Only print the board's address.")
@engine_options
def command(port: int, no_browser: bool, engine: Engine) -> None:
    """Open the analysis board in a browser.

    Set up a position, get hints, play against the engine, and review games. The board is served to this machine
    alone, until Ctrl-C.

    \b
    Examples:
      azul serve
      azul serve --port 9000 --no-browser
    """
    try:
        from azul_search.web.server import BoardServer
    except ModuleNotFoundError as error:
        raise click.ClickException(f"The board needs {error.name}: pip install starlette uvicorn") from None
    try:
        server = BoardServer(engine, port)
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        raise click.ClickException(f"Port {port} is in use, perhaps by another board. Choose one with --port") from None
    click.echo(f"The board is at {server.url} (Ctrl-C stops it)")
    if not no_browser:
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    server.serve_until_stopped()
