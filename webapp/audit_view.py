"""What the audit's pages share: finding the entry or roll that an address names, and the table around it."""

import re
from types import SimpleNamespace
from typing import NamedTuple

from flask import request

from batrep.domain.battle import Battle, Step
from batrep.domain.record import Contested
from batrep.domain.refusal import Refused, counted
from batrep.reports import describe, rolls
from batrep.reports.audit import Audit
from batrep.reports.consequences import condition
from batrep.reports.contests import outcome_in_words
from batrep.reports.describe_play import purpose_of
from batrep.reports.history import history_of
from batrep.reports.maps import BattleMap, table_map
from batrep.webapp.access import Visit

# For templates, as `audit_words`.
WORDS = SimpleNamespace(
    author=describe.author,
    check=describe.describe_check,
    circumstance=rolls.circumstance,
    condition=condition,
    contested=describe.contested_thing,
    counted=counted,
    entry=describe.describe_entry,
    numbered=lambda last: [(number, number) for number in range(1, last + 1)],
    needed=describe.needed,
    odds=rolls.odds_in_words,
    outcome=outcome_in_words,
    percent=rolls.percent,
    purpose=purpose_of,
    signed=describe.signed,
)
_DIGITS = re.compile(r"[0-9]{1,9}")


class Paged(NamedTuple):
    page: int
    pages: int
    part: slice


class Around(NamedTuple):
    """The table before and after an entry. `figures` are those that it names: the name, and how each then stood."""

    maps: list[BattleMap]
    figures: list[tuple[str, str, str]]


def audit_of(visit: Visit) -> Audit:
    return Audit(visit.battle, visit.public)


def number_in(text: str | None) -> int | None:
    return int(text) if text and _DIGITS.fullmatch(text) else None


def paged(count: int, size: int) -> Paged:
    pages = max(1, -(-count // size))
    page = min(number_in(request.args.get("page")) or 1, pages)
    return Paged(page, pages, slice((page - 1) * size, page * size))


def known_entry(battle: Battle, number: int) -> int:
    if not 0 <= number <= battle.version:
        raise Refused("not_found", f"This game has no such entry: its latest is {battle.version}.")
    return number


def standing_step(battle: Battle, number: int) -> Step:
    step = history_of(battle).steps.get(known_entry(battle, number))
    if step is None:
        cause = "is struck. Restore it first" if number in battle.struck else "is not part of the play"
        raise Refused("bad_correction", f"Entry {number} {cause}.")
    return step


def known_roll(visit: Visit, roll: str) -> rolls.Explained:
    digits, _, field = roll.partition(".")
    found = rolls.explained(audit_of(visit), number_in(digits) or 0, field)
    if found is None:
        raise Refused("not_found", "This game has no such roll. A roll is known by its entry and name, as in 37.hit.")
    return found


def known_contest(battle: Battle, number: int) -> Contested:
    if number not in battle.record.contests:
        raise Refused("not_found", "This game has no such contest.")
    return battle.record.contests[number]


def table_around(battle: Battle, number: int) -> Around:
    """A struck entry has only the table at its place in the play."""
    history, figures = history_of(battle), []
    if step := history.steps.get(number):
        maps = [table_map(step.before, title="Before"), table_map(step.after, [step], title="After")]
        if maps[0] and maps[1] and maps[0].svg.replace("Before", "After") == maps[1].svg:
            maps = [maps[0]._replace(title="Before and after")]
        named = (getattr(fact, role, None) for fact in step.facts for role in ("figure", "target"))
        for figure in dict.fromkeys(filter(None, named)):
            before, after = (condition(state.figures[figure], state) for state in (step.before, step.after))
            figures.append((step.before.name(figure), before, after))
    else:
        maps = [table_map(history.tables[number], title="At that point")] if number in history.tables else []
    return Around([found for found in maps if found], figures)


def typed_faces(count: int) -> list[int]:
    faces = [face for text in request.form.getlist("face") if (face := number_in(text.strip())) is not None]
    if len(faces) != count:
        raise Refused("invalid_entry", f"This roll takes {counted(count, 'die', 'dice')}. Give the face of each.")
    return faces


def typed_text(name: str) -> str:
    return request.form.get(name, "").replace("\r\n", "\n").strip()
