"""Tenant folders to start from: the demo's, and the templates of `deskhand init`."""

import json
import os
import re
from pathlib import Path
from string import Template

from domain.errors import BadInput

STARTERS = Path(__file__).parent


def write_template(template: str, folder: Path, knowledge: Path | None) -> str:
    """Returns the tenant's id, which is made from the folder's name. No existing file is changed."""
    settings, name = folder / "tenant.toml", folder.resolve().name
    if settings.exists():
        raise BadInput(f"{settings} already exists. Edit it, or name another folder.")
    tenant = re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-_")[:63]
    if not tenant:
        raise BadInput("The folder's name becomes the tenant's id, so it needs a Latin letter or a digit.")
    folder.mkdir(parents=True, exist_ok=True)
    # Sample articles must never be mixed into real ones.
    samples = ["customers.csv"] if knowledge or (folder / "knowledge").exists() else ["customers.csv", "knowledge/*"]
    for sample in (path for pattern in samples for path in (STARTERS / template).glob(pattern)):
        target = folder / sample.relative_to(STARTERS / template)
        if not target.exists():
            target.parent.mkdir(exist_ok=True)
            target.write_bytes(sample.read_bytes())
    path = os.path.relpath(knowledge.resolve(), folder.resolve()) if knowledge else "knowledge"
    values = {"id": tenant, "name": name, "knowledge": path}
    text = Template((STARTERS / template / "tenant.toml").read_text(encoding="utf-8"))
    # A JSON string is also a TOML string.
    quoted = {key: json.dumps(value, ensure_ascii=False) for key, value in values.items()}
    settings.write_text(text.substitute(quoted), encoding="utf-8")
    return tenant
