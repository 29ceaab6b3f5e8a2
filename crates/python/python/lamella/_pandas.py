"""The note that pandas leaves in a schema's metadata."""

from __future__ import annotations

import json
from typing import Any

KEY = b"pandas"


def index_columns(note: bytes | None) -> list[str]:
    """The columns that hold an index. A range of numbers is only described, and has no column."""
    return [name for name in parse(note).get("index_columns", ()) if isinstance(name, str)]


def parse(note: bytes | None) -> dict[str, Any]:
    try:
        parsed = json.loads(note or "{}")
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}
