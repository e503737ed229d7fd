"""Commands that measure the published figures again."""

from pathlib import Path

import click

from deskhand.cli import options

_data = click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))


@click.group()
def bench() -> None:
    """Measure Deskhand on public data. It adds tenants named bench-… to the current home."""


@bench.command()
@_data
@click.option("--set", "names", multiple=True, metavar="NAME", help="Only this data set. May be repeated.")
@options.as_json
def search(data: Path, names: tuple[str, ...], as_json: bool) -> None:
    """Index each data set under DATA, and print the search's quality and latency."""
    from deskhand.cli.bench_search import measure

    measure(data, names, as_json)


COMMANDS = (bench,)
