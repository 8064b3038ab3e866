"""The one way into a game: an entry is refused whole, or becomes the events that are appended for it."""

import json
from typing import Any

from batrep.domain import disputes, limits, telling
from batrep.domain import record_entries as kinds
from batrep.domain import record_events as r
from batrep.domain.battle import Battle
from batrep.domain.chain import Event, chained
from batrep.domain.corrections import decide_correction, revised_setup
from batrep.domain.entries import Entry
from batrep.domain.events import Fact
from batrep.domain.fields import Json, plain, validated
from batrep.domain.occasion import Occasion
from batrep.domain.play import decide_play, kind_of
from batrep.domain.referee import Cup
from batrep.domain.refusal import Refused
from batrep.domain.service_dice import mixed
from batrep.domain.setup_rules import read_setup, with_stat_order

_OPEN_WHEN_SEALED = {"attest", "rename", "tell", "edit_story", "photo", "edit_photo", "take_down"}
# More than any entry that batrep rolls for can append, so that the limit never turns on the faces.
_EVENTS_OF_A_ROLL = 32


def start(raw: Any, occasion: Occasion) -> list[Event]:
    """The events of entry 0."""
    return chained(decide_setup(raw, occasion), None, 0, occasion.at, occasion.by)


def enter(battle: Battle, raw: Any, occasion: Occasion) -> list[Event]:
    """The events of the next entry."""
    number = battle.version + 1
    try:
        return chained(decide(battle, raw, occasion), battle.events[-1], number, occasion.at, occasion.by)
    except Refused as refused:
        refused.entry = number
        raise


def decide_setup(raw: Any, occasion: Occasion) -> list[Fact]:
    submitted = with_stat_order(plain(raw, "invalid_setup"))
    facts: list[Fact] = [r.EntryLogged(submitted, request=occasion.request), r.GameSetUp(read_setup(submitted))]
    return [*facts, r.DiceCommitted(occasion.roller.commitment)] if occasion.roller else facts


def decide(battle: Battle, raw: Any, occasion: Occasion) -> list[Fact]:
    do = kind_of(raw)
    submitted = _within_limits(battle, raw)
    if battle.record.sealed and do not in _OPEN_WHEN_SEALED:
        raise Refused("sealed", "This game is sealed. Its story, names and photos can be edited, but not its play.")
    occasion.will_referee(1)
    roller = occasion.roller
    cup = Cup(roller, battle.rolls_drawn, battle.record.mix) if roller and occasion.may_roll else None
    played = None
    if do in kinds.NOT_PLAY:
        facts = _decide_other(battle, validated(kinds.NOT_PLAY[do], submitted, "invalid_entry"), occasion, cup)
    else:
        ruling = decide_play(battle.state, submitted, cup=cup)
        facts, played = list(ruling.facts), None if ruling.played == submitted else ruling.played
    # An imported game commits to this installation's secret when it first needs it.
    if roller and (do == "mix" or (cup and cup.used)) and roller.commitment not in battle.record.commitments:
        facts.insert(0, r.DiceCommitted(roller.commitment))
    if len(battle.events) + max(len(facts) + 1, _EVENTS_OF_A_ROLL) > limits.EVENTS:
        raise Refused("over_limit", f"A game holds at most {limits.EVENTS:,} events, and this one is full.")
    return [r.EntryLogged(submitted, played, occasion.request), *facts]


def storable(raw: Any) -> Json:
    entry: Json = plain(raw, "invalid_setup" if kind_of(raw) == "revise" else "invalid_entry")
    return entry


def _within_limits(battle: Battle, raw: Json) -> Json:
    if battle.version >= limits.ENTRIES:
        raise Refused("over_limit", f"A game holds at most {limits.ENTRIES:,} entries, and this one is full.")
    submitted = storable(raw)
    if len(json.dumps(submitted, ensure_ascii=False, separators=(",", ":")).encode()) > limits.ENTRY_BYTES:
        raise Refused("too_large", f"An entry may be at most {limits.ENTRY_BYTES // 1024} KB.")
    correction = submitted.get("correction") if raw["do"] == "settle" else submitted
    setup = correction.get("setup") if isinstance(correction, dict) and correction.get("do") == "revise" else None
    if isinstance(setup, dict) and (order := with_stat_order(revised_setup(battle, setup)).get("stat_order")):
        setup["stat_order"] = order
    return submitted


def _decide_other(battle: Battle, entry: Entry, occasion: Occasion, cup: Cup | None) -> list[Fact]:
    match entry:
        case kinds.Contest():
            return disputes.contest(battle, entry, occasion)
        case kinds.Settle():
            return disputes.settle(battle, entry, occasion, cup)
        case kinds.Attest():
            return disputes.attest(battle, entry, occasion)
        case kinds.Seal():
            return disputes.seal(battle, occasion)
        case kinds.Mix():
            return [r.DiceMixed(mixed(battle.record.mix, entry.value))]
        case kinds.Rename():
            return telling.rename(battle, entry)
        case kinds.Tell():
            return telling.tell(battle, entry)
        case kinds.EditStory():
            return telling.edit_story(battle, entry)
        case kinds.AddPhoto():
            return telling.add_photo(battle, entry)
        case kinds.EditPhoto():
            return telling.edit_photo(battle, entry)
        case kinds.TakeDown():
            return telling.take_down(battle, entry)
    return decide_correction(battle, entry, occasion, cup)
