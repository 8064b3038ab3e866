"""Re-rolls for a contest. Each is logged before anyone sees what it would do, so none can be quietly thrown away."""

from dataclasses import replace

from batrep.domain.battle import Step
from batrep.domain.corrections import cited_entries
from batrep.domain.dice import Check
from batrep.domain.events import DiceRolled, ObjectiveVanished
from batrep.domain.fields import Json
from batrep.domain.record import Contested
from batrep.domain.refitting import rerolled
from batrep.domain.refusal import Refused
from batrep.reports.contests import reroll_purpose, rerolls_for
from batrep.webapp.access import Visit
from batrep.webapp.audit_view import standing_step
from batrep.webapp.previews import fitted_correction

# Their dice are recorded but not judged, so other faces alone would change nothing.
UNJUDGED = ("attack", "end_round")


def throwable(step: Step) -> list[DiceRolled]:
    """The rolls that can be thrown again. A vanishing is one die, with a face for each objective that was left."""
    if step.first(ObjectiveVanished) and len(step.before.objectives) > 1:
        check = Check("dice", "to pick the objective that vanishes", len(step.before.objectives))
        return [DiceRolled("dice", (1,), "table", check, None)]
    return [] if step.do in UNJUDGED else list(step.all(DiceRolled))


def amendment_for(visit: Visit, contested: Contested, field: str, draft: Json | None) -> tuple[Json, DiceRolled]:
    """The amendment so far, and the roll of it that is to be thrown: the one named, or the one that a `draft` lacks."""
    step = standing_step(visit.battle, contested.raised.entry)
    if draft is None:
        draft = {"do": "amend", "entry": step.number, "with": step.played}
        roll = next((roll for roll in throwable(step) if roll.field == field), None)
    elif draft["do"] == "amend" and (missing := fitted_correction(visit.battle, draft).missing):
        side = visit.battle.setup.side_of.get(missing.check.figure or "")
        roll = DiceRolled(missing.field, (1,) * missing.dice, "table", missing.check, side)
    else:
        roll = None
    if roll is None or draft["entry"] != step.number or (step.do in UNJUDGED and roll not in throwable(step)):
        raise Refused("invalid_entry", f"Entry {step.number} has no such roll to throw again.")
    return draft, roll


def logged_reroll(visit: Visit, contested: Contested, roll: DiceRolled, faces: list[int] | None) -> tuple[Visit, int]:
    """The number of the `roll` entry, made now unless it has been. With no `faces` batrep rolls, and only once."""
    earlier = [each for each in rerolls_for(visit.battle, contested) if each.field == roll.field]
    for each in earlier:
        by_batrep = each.roll.source == "service" and len(each.roll.faces) == len(roll.faces)
        if (
            each.stands
            and each.roll.check.die == roll.check.die
            and (by_batrep if faces is None else list(each.roll.faces) == faces)
        ):
            return visit, each.number
    check = roll.check
    entry = {
        "do": "roll",
        "side": roll.side or visit.side or contested.raised.side,
        "purpose": reroll_purpose(contested, roll.field),
        "figure": check.figure,
        "die": check.die,
        "need": check.need,
        **({"roll": True, "count": len(roll.faces)} if faces is None else {"dice": faces}),
    }
    key = f"re-roll {contested.number} {roll.field} {len(roll.faces)} {len(earlier)} {faces}"
    accepted = visit.submit({name: value for name, value in entry.items() if value is not None}, key=key)
    return replace(visit, battle=accepted.battle), accepted.number


def citing(visit: Visit, amendment: Json, roll: DiceRolled, number: int) -> Json:
    thrown = standing_step(visit.battle, number).all(DiceRolled)[0]
    cited = list(dict.fromkeys([*cited_entries(amendment.get("from")), number]))
    entry = rerolled(amendment["with"], roll, thrown.faces)
    if entry["do"] == "end_round":
        left = list(standing_step(visit.battle, amendment["entry"]).before.objectives)
        entry["vanish"] = left[thrown.faces[0] - 1]
    return {**amendment, "with": entry, "from": cited if cited[1:] else number}
