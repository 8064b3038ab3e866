"""Decides a correction: changes the play, referees what follows again, and appends the outcomes that differ."""

from collections.abc import Sequence
from dataclasses import replace

from batrep.domain import record_events as r
from batrep.domain.battle import Battle
from batrep.domain.entries import Entry
from batrep.domain.events import AttackMade, DiceRolled, Fact
from batrep.domain.fields import Json
from batrep.domain.occasion import Occasion
from batrep.domain.play import decide_play
from batrep.domain.record_entries import Amend, Insert, Restore, Revise, Strike
from batrep.domain.referee import Cup
from batrep.domain.refusal import Refused
from batrep.domain.setup_rules import read_setup
from batrep.domain.state import State, opening_state


class BreaksLaterPlay(Refused):
    """`facts` are those of the correction as far as the play still holds."""

    def __init__(self, number: int, cause: Refused, facts: Sequence[Fact]) -> None:
        message = f"Entry {number} could then not have happened. {cause.message}"
        super().__init__("breaks_later_play", message, blocked_by=number)
        self.facts = facts


def decide_correction(battle: Battle, entry: Entry, occasion: Occasion, cup: Cup | None) -> list[Fact]:
    facts: list[Fact]
    match entry:
        case Strike():
            place = _standing(battle, entry.entry)
            later = battle.play[place + 1 :]
            swept = [step.number for step in later if entry.onward and step.do != "note"]
            facts = [r.EntryStruck(number) for number in (entry.entry, *swept)]
            state = battle.play[place].before
            numbers = [step.number for step in later if not entry.onward or step.do == "note"]
        case Restore():
            _play_entry(battle, entry.entry)
            if entry.entry not in battle.struck:
                raise Refused("bad_correction", f"Entry {entry.entry} is not struck, so there is nothing to restore.")
            place = battle.place_after(entry.entry)
            facts = [r.EntryRestored(entry.entry)]
            state = battle.play[place - 1].after if place else battle.opening
            numbers = [entry.entry, *(step.number for step in battle.play[place:])]
        case Amend():
            place = _standing(battle, entry.entry)
            step, later = battle.play[place], battle.play[place + 1 :]
            ruling = decide_play(
                step.before,
                entry.with_,
                cup=cup if all(each.do == "note" for each in later) else None,
                earlier=step.all(DiceRolled),
                cited=[_cited_roll(battle, number) for number in cited_entries(entry.from_)],
            )
            facts = [r.EntryRefereed(entry.entry, ruling.played), *ruling.facts]
            state, numbers = ruling.after, [each.number for each in later]
        case Insert():
            place = _standing(battle, entry.before)
            ruling = decide_play(battle.play[place].before, entry.with_)
            facts = [r.EntryInserted(entry.before), r.EntryRefereed(battle.version + 1, ruling.played), *ruling.facts]
            state, numbers = ruling.after, [step.number for step in battle.play[place:]]
        case _:
            assert isinstance(entry, Revise)
            setup = read_setup(revised_setup(battle, entry.setup))
            facts = [r.GameSetUp(setup)]
            state, numbers = opening_state(setup), [step.number for step in battle.play]
    occasion.will_referee(len(numbers))
    return _referee_again(battle, state, numbers, facts)


def revised_setup(battle: Battle, raw: Json) -> Json:
    """A revision's setup, held to the game's own ruleset and version."""
    own = battle.setup
    if raw.get("ruleset", own.ruleset) != own.ruleset or raw.get("ruleset_version") not in (None, own.ruleset_version):
        raise Refused(
            "bad_correction", "A game keeps its ruleset and that ruleset's version. Start a new game instead."
        )
    return {**raw, "ruleset_version": own.ruleset_version}


def as_it_happened(played: Json, facts: Sequence[Fact]) -> Json:
    """A refereed attack keeps the wounds that it dealt, as if it had stated them."""
    attack = next((fact for fact in facts if isinstance(fact, AttackMade) and fact.checks), None)
    return {**played, "wounds": attack.wounds} if attack else played


def _referee_again(battle: Battle, state: State, numbers: Sequence[int], facts: list[Fact]) -> list[Fact]:
    for number in numbers:
        played, old = battle.ruled[number]
        rolls = [fact for fact in old if isinstance(fact, DiceRolled)]
        try:
            ruling = decide_play(state, as_it_happened(played, old), earlier=rolls, as_played=True)
        except Refused as cause:
            raise BreaksLaterPlay(number, cause, facts) from None
        if ruling.facts != tuple(old):
            facts += [r.EntryRefereed(number, played), *ruling.facts]
        state = ruling.after
    return facts


def _play_entry(battle: Battle, number: int) -> None:
    if number not in battle.ruled:
        cause = "is not a play entry" if 0 <= number <= battle.version else "does not exist"
        raise Refused("bad_correction", f"Entry {number} {cause}.")


def _standing(battle: Battle, number: int) -> int:
    _play_entry(battle, number)
    if number in battle.struck:
        raise Refused("bad_correction", f"Entry {number} has already been struck.")
    return battle.place_of(number)


def cited_entries(given: int | Sequence[int] | None) -> list[int]:
    """An amendment's `from`: one `roll` entry, or one for each of several rolls."""
    return [given] if isinstance(given, int) else list(dict.fromkeys(given or ()))


def _cited_roll(battle: Battle, number: int) -> DiceRolled:
    step = battle.play[_standing(battle, number)]
    roll = step.first(DiceRolled)
    if step.do != "roll" or roll is None:
        raise Refused("bad_correction", f"Entry {number} is not a “roll”, so a re-roll cannot come from it.")
    return replace(roll, draw=roll.draw and replace(roll.draw, cited=number))
