"""Reading a system's JSON, with no guess at what a malformed answer meant."""

import json
from collections import Counter
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from domain.errors import Refused, complaints
from integrations.files.columns import shown

Shape = TypeVar("Shape", bound=BaseModel)


def read_json(service: str, text: str | bytes) -> Any:
    def distinct(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(found := dict(pairs)) < len(pairs):
            [(name, _)] = Counter(name for name, _ in pairs).most_common(1)
            raise Refused(f"{service} gave {shown(name)} twice. Rename one.", permanent=True)
        return found

    try:
        return json.loads(text, parse_float=Decimal, object_pairs_hook=distinct)
    except (ValueError, ArithmeticError, RecursionError):
        raise Refused(f"{service} did not answer with JSON.", permanent=True) from None


def read_as(shape: type[Shape], service: str, body: bytes) -> Shape:
    try:
        return shape.model_validate(read_json(service, body))
    except ValidationError as error:
        field, problem = next(complaints(error))
        cause = f"{shown(field)}: {problem}" if field else "It must be a JSON object"
        raise Refused(f"{service} gave a malformed answer. {cause}.", permanent=True) from None
