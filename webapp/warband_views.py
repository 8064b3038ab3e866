"""What the pages about warbands share."""

import math
from collections.abc import Sequence
from typing import NamedTuple, TypeVar

from flask import request

from batrep.domain.rulesets import latest_rulesets
from batrep.domain.warbands.members import Member, stat_headings

T = TypeVar("T")


class StatLine(NamedTuple):
    ruleset: str
    stats: list[tuple[str, object]]


def stat_lines(member: Member) -> list[StatLine]:
    """A figure's stats under each ruleset's title, with their labels."""
    return [
        StatLine(ruleset.title, [(label, member.stats[name][stat]) for stat, label in stat_headings([member], name)])
        for name, ruleset in latest_rulesets().items()
        if name in member.stats
    ]


def one_page(items: Sequence[T], size: int) -> tuple[Sequence[T], int, int]:
    """The items of the page that the address asks for, its number, and how many pages there are."""
    pages = max(1, math.ceil(len(items) / size))
    page = min(max(request.args.get("page", 1, type=int), 1), pages)
    return items[(page - 1) * size : page * size], page, pages
