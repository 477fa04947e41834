"""`azul engine`: the protocol on stdin and stdout."""

import click

from azul_search import Engine, Limits
from azul_search.cli.options import Between, engine_options, limit_options
from azul_search.limits import MAX_THREADS
from azul_search.protocol.log import Log
from azul_search.protocol.session import Session

_STDIN, _STDOUT = 0, 1


@click.command()
@click.option("--jobs", type=Between(1, MAX_THREADS), default=1, metavar="N", help="Search this many requests at once.")
@limit_options
@engine_options
@click.option("--log", metavar="FILE", help="Add each request and reply to this file.")
def command(jobs: int, limits: Limits | None, engine: Engine, log: str | None) -> None:
    """Answer JSON requests on stdin: one a line in, one reply a line out, in order.

    The limits hold for each hint that sets none of its own.

    \b
    Examples:
      echo '{"op": "new", "players": 3}' | azul engine
      azul new | azul engine
      azul engine --jobs 4 --nodes 100000 < requests.jsonl > replies.jsonl
    """
    # The file is left to close with the process, since a thread may still be waiting to log more input.
    record = Log(open(log, "ab", buffering=0)) if log else None  # noqa: SIM115
    Session(engine, _STDIN, _STDOUT, jobs=jobs, log=record, limits=limits).run()
