"""Commands that score one step on a file of cases."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from deskhand.cli import options
from deskhand.cli.connection import at_desk
from deskhand.cli.output import say, say_json

if TYPE_CHECKING:
    from evals.reports import Report


def _a_share(_context: click.Context, _option: click.Parameter, floor: float | None) -> float | None:
    # Click's own range lets "nan" through, which no score is ever below.
    if floor is not None and not 0 <= floor <= 1:
        raise click.BadParameter("Give a number from 0 to 1.")
    return floor


_cases = click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
_fail_under = click.option(
    "--fail-under", type=float, callback=_a_share, metavar="X", help="Exit with 1 if the first measure is below this."
)


@click.group("eval")
def evaluate() -> None:
    """Score a step on a JSONL file of cases."""


@evaluate.command()
@options.tenant
@_cases
@options.as_json
@_fail_under
def retrieve(tenant: str, file: Path, as_json: bool, fail_under: float | None) -> None:
    """Score the search: nDCG@10, MRR, recall and precision.

    A row holds `id`, `question` and `gold_ids`, and may hold `history`, `subject` and `from`.
    """
    from evals.reading import read_cases
    from evals.retrieve import Question, run
    from integrations.environment import cache
    from retrieval.search import Search
    from retrieval.shelf import Shelf

    questions = read_cases(file, Question)
    _conclude(at_desk(lambda desk: run(Search(Shelf(desk.database, cache())), tenant, questions)), as_json, fail_under)


def _conclude(report: "Report", as_json: bool, fail_under: float | None) -> None:
    if as_json:
        say_json(report.as_json())
    else:
        say("\n".join(report.lines()))
    name, score = report.headline
    if fail_under is not None and score < fail_under:
        raise click.ClickException(f"{name} is {score:.4f}, which is under {fail_under:g}.")


COMMANDS = (evaluate,)
