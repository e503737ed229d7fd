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


@bench.command()
@_data
def index(data: Path) -> None:
    """Time `apply` on DATA's help_arduino, and measure a small tenant's recall beside a huge one."""
    from deskhand.cli.connection import at_desk
    from deskhand.cli.output import say
    from evals import index_bench

    if not (articles := data / "help_arduino" / "corpus").is_dir():
        raise click.UsageError(f"{data} has no help_arduino/corpus.")
    first, again = index_bench.applies(articles, 1)
    say(f"apply: {first.seconds} s and {first.peak_megabytes:.0f} MB; with nothing changed, {again.seconds} s")
    tenfold, _ = index_bench.applies(articles, 10)
    growth = tenfold.peak_megabytes / first.peak_megabytes
    say(f"Ten times as much: {tenfold.seconds} s and {tenfold.peak_megabytes:.0f} MB, which is {growth:.2f} times")
    for tenant in index_bench.SMALL, index_bench.HUGE:
        index_bench.apply_nothing(tenant)
    found = at_desk(lambda desk: index_bench.recall(desk.database))
    say(f"Recall of 40 among 1,000 of 100,000 chunks: {found.recall:.3f}")
    say(f"The vector stage: {found.small_ms} at 1,000 chunks, and {found.huge_ms} at 99,000")


COMMANDS = (bench,)
