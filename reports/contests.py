"""Where a contest stands, and what became of its settlement."""

import re
from typing import NamedTuple

from batrep.domain.battle import Battle
from batrep.domain.events import DiceRolled
from batrep.domain.record import Contested
from batrep.reports.describe import author
from batrep.reports.history import Change, history_of, rolls_in

_DELIBERATE = ("struck", "restored", "amended")


class Reroll(NamedTuple):
    """A `roll` entry made for a contest, in place of the contested entry's roll `field`."""

    number: int
    field: str
    roll: DiceRolled
    stands: bool


def outcome_in_words(battle: Battle, contested: Contested) -> str:
    """One or two sentences with no player's own words in them, which own up to any later change."""
    if contested.settled is None or contested.settled_in is None:
        said = "It is still open."
    elif contested.settled.outcome == "corrected":
        correction = battle.entries[contested.settled_in].submitted["correction"]
        how = (
            "an adjustment"
            if correction["do"] == "adjust"
            else "a re-roll"
            if correction.get("from")
            else "a correction"
        )
        said = f"It was settled by {how}."
    else:
        said = "It was settled: it stands." if contested.settled.outcome == "stands" else "It was left unresolved."
    return f"{said} {_since_then(battle, contested)}".strip()


def _since_then(battle: Battle, contested: Contested) -> str:
    """A sentence on the latest of `changes_since`, if there is any."""
    later = changes_since(battle, contested)
    if not later:
        return ""
    last = later[-1]
    by = author(battle.setup, battle.entries[last.made_in].by)
    what = f"entry {last.number}"
    if last.number == contested.settled_in and battle.entries[last.number].submitted["correction"]["do"] == "adjust":
        what = "the adjustment"
    opening = "Since then" if contested.settled else "Meanwhile"
    return f"{opening} {what} has been {last.how} by {by}, in entry {last.made_in}."


def changes_since(battle: Battle, contested: Contested) -> list[Change]:
    """Corrections to the contested entry, or to what settled it, that came after the contest's last word."""
    history, since = history_of(battle), contested.settled_in or contested.number
    settling = (change.number for change in history.made_by.get(since, ()) if change.how != "knock_on")
    later = (
        change
        for number in {contested.raised.entry, *settling}
        for change in history.of_entry.get(number, ())
        if change.made_in > since and change.how in _DELIBERATE
    )
    return sorted(later, key=lambda change: (change.made_in, change.number))


def reroll_purpose(contested: Contested, field: str) -> str:
    return f"{_purpose_opening(contested)}{field}"


def is_reroll(purpose: str) -> bool:
    """Whether a `roll` entry only holds the dice for a contest, and so is no event of the battle."""
    return re.match(r"contest \d+, a re-roll of ", purpose) is not None


def rerolls_for(battle: Battle, contested: Contested) -> list[Reroll]:
    """Struck ones too, so that nobody can roll until they like the faces without it showing."""
    opening, changes, found = _purpose_opening(contested), history_of(battle).of_entry, []
    for logged in battle.entries[contested.number : contested.settled_in]:
        if logged.do == "roll" and logged.submitted["purpose"].startswith(opening):
            roll = rolls_in(changes[logged.number][0].after)[0]
            stands = battle.stands(logged.number) and roll in battle.ruled[logged.number].facts
            found.append(Reroll(logged.number, roll.check.purpose.removeprefix(opening), roll, stands))
    return found


def _purpose_opening(contested: Contested) -> str:
    return f"contest {contested.number}, a re-roll of {contested.raised.entry}."
