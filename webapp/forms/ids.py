"""Ids, made so that players need never think of them."""

import itertools
import re
from collections.abc import Container

from anyascii import anyascii

from batrep.domain.setup import HOST

_RESERVED = ("draw", "none", HOST)


def fresh_id(name: str, taken: Container[str], fallback: str = "figure") -> str:
    """Zoë Marchetti gives zoe-marchetti, and a second one zoe-marchetti-2."""
    stem = re.sub(r"[^a-z0-9]+", "-", anyascii(name).lower())[:32].strip("-") or fallback
    candidates = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(each for each in candidates if each not in taken and each not in _RESERVED)
