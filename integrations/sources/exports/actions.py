"""Zendesk's form of a macro, a list of actions of which one is the comment."""

import json
from contextlib import suppress

from domain.errors import BadInput
from integrations.files.choices import read_flag


def comment_of(cell: object) -> tuple[str, bool]:
    """A macro's text, and whether it is a private note."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError, RecursionError):  # A CSV file holds the list as JSON.
            cell = json.loads(cell)
    if isinstance(cell, str | int | float):
        return str(cell), False
    if not isinstance(cell, list) or not all(isinstance(action, dict) and "field" in action for action in cell):
        raise BadInput("Its body is neither text nor a list of actions. Name the column with the text in `map`.")
    actions = {str(action["field"]): action.get("value") for action in cell}
    comment = actions.get("comment_value_html") or actions.get("comment_value") or ""
    if isinstance(comment, list):  # The channels that it is for come first.
        comment = comment[-1]
    return str(comment), not read_flag(actions.get("comment_mode_is_public", True))
