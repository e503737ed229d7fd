"""Word lists, patterns and sentences, which live in TOML files beside the code that uses them."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def wording(package: str, name: str) -> dict[str, Any]:
    """The contents of `<package>/data/<name>.toml`."""
    return tomllib.loads((files(package) / "data" / f"{name}.toml").read_text(encoding="utf-8"))
