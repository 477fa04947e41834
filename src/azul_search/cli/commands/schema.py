"""`azul schema`: the protocol for code generators and validators."""

import json

import click

from azul_search.protocol.schema import schema


@click.command()
def command() -> None:
    """Print the JSON Schema of the requests and replies of `azul engine`.

    \b
    Example:
      azul schema > azul.schema.json
    """
    click.echo(json.dumps(schema(), indent=2))
