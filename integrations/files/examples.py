"""A tenant's labelled messages, from a file with `text` and `label`."""

from collections.abc import Collection, Mapping
from pathlib import Path

from domain.errors import BadInput, TooLarge
from domain.examples import KEPT_CHARACTERS, LONGEST_LABEL, MOST_EXAMPLES, MOST_LABELS, Labelled
from domain.text import storable
from domain.triage import Category
from integrations.files.columns import folded, listed, shown, suggestion
from integrations.files.rows import Problem, read_columns, read_rows

_COLUMNS = ("text", "label")
# "Out of scope", as public sets of intents call it.
_OUT_OF_SCOPE = "oos"
_PROBLEMS_IN_AN_ERROR = 10


def read_examples(path: Path, defaults: Collection[str]) -> tuple[list[Labelled], list[str]]:
    """The distinct examples, and the problems by line. A label that is one of `defaults` takes its spelling."""
    _require_columns(path)
    spellings = {_key(label): str(label) for label in (*defaults, Category.UNKNOWN)}
    spellings[_OUT_OF_SCOPE] = str(Category.UNKNOWN)
    examples: dict[Labelled, None] = {}
    first_seen: dict[str, tuple[int, str]] = {}
    problems: list[Problem] = []
    for count, row in enumerate(read_rows(path, _COLUMNS), 1):
        if count > MOST_EXAMPLES:
            raise TooLarge(f"{path.name} has over {MOST_EXAMPLES:,} rows, which is the limit. Keep a varied sample.")
        if isinstance(row, Problem):
            problems.append(row)
            continue
        try:
            text, written = _text(row.cells), _label(row.cells)
        except BadInput as error:
            problems.append(Problem(path.name, row.line, f"{error} The row was skipped."))
            continue
        label = spellings.setdefault(_key(written), written)
        line, earlier = first_seen.setdefault(text, (row.line, label))
        if earlier != label:
            cause = f"The same text is {shown(earlier)} on line {line}, and {shown(label)} here. Both were kept."
            problems.append(Problem(path.name, row.line, cause))
        examples[Labelled(text=text, label=label)] = None

    if not examples:
        causes = map(str, problems[:_PROBLEMS_IN_AN_ERROR])
        raise BadInput(
            "\n".join([f"{path.name} has no usable example. Give each row a `text` and a `label`.", *causes])
        )
    if (labels := len({example.label for example in examples})) > MOST_LABELS:
        raise TooLarge(
            f"{path.name} has {labels:,} labels, and the limit is {MOST_LABELS}. Is `label` the right column?"
        )
    return list(examples), [str(problem) for problem in problems]


def _require_columns(path: Path) -> None:
    columns = read_columns(path, _COLUMNS)
    for name in _COLUMNS:
        if columns and name not in map(folded, columns):
            hint = suggestion(name, columns)
            raise BadInput(f"{path.name} has no `{name}` column.{hint} Its columns are {listed(columns)}. Rename one.")


def _key(label: str) -> str:
    """Other punctuation counts, so that `C++` and `C#` stay apart."""
    return "".join(label.casefold().replace("_", " ").split())


def _cell(cells: Mapping[str, object], name: str) -> str:
    value = cells.get(name)
    if isinstance(value, bool) or not isinstance(value, str | int | None):
        raise BadInput(f"`{name}` is {shown(value)}, and must be one piece of text.")
    if value is None or not str(value).strip():
        raise BadInput(f"`{name}` is empty.")
    return storable(str(value).strip())


def _text(cells: Mapping[str, object]) -> str:
    return _cell(cells, "text")[:KEPT_CHARACTERS]


def _label(cells: Mapping[str, object]) -> str:
    label = " ".join(_cell(cells, "label").split())
    if len(label) > LONGEST_LABEL:
        raise BadInput(f"The label {shown(label)} is over {LONGEST_LABEL} characters.")
    return label
