"""Deathzap's D20 skirmish game."""

from typing import Annotated

from pydantic import Field

from batrep.domain import entries
from batrep.domain.activations import close_activation, refuse_second_opening
from batrep.domain.dice import Check
from batrep.domain.events import InitiativeSet
from batrep.domain.fields import Faces, FigureId, Flag, Holds, Whole
from batrep.domain.referee import Referee
from batrep.domain.ruleset import Rules, Ruleset, Stat
from batrep.domain.scene import Scene
from batrep.domain.state import FigureState, State

WOUND_LIMIT = 3


class Initiative(entries.Rolling, entries.UsingRules):
    needs_detail = "dice"

    dice: Annotated[dict[FigureId, Whole], Holds("figure_dice")] = Field(default_factory=dict, title="One D20 a figure")


class Shoot(entries.Shoot):
    confirm: Faces = Field((), title="Dice to confirm each 6")
    save: Faces = Field((), title="Save dice")
    engaged: Flag | None = Field(None, title="The target touches an ally")
    closest: Flag | None = Field(None, title="The target is the closest enemy")


class Melee(entries.Melee):
    attack: Faces = Field((), title="Attacker’s die")
    defence: Faces = Field((), title="Defender’s die")


def may_activate(state: State) -> list[str]:
    totals = {figure: state.initiative.get(figure, 0) for figure in state.ready()}
    highest = max(totals.values(), default=0)
    tied = [figure for figure, total in totals.items() if total == highest]
    # In a tie between the sides, the one that made the latest activation waits.
    return [figure for figure in tied if state.figures[figure].side != state.last_side] or tied


def initiative(referee: Referee, entry: Initiative) -> None:
    refuse_second_opening(referee)
    for figure in entry.dice:
        referee.living(figure)
    living = referee.state.living()
    checks = {figure.id: _initiative_check(referee, figure) for figure in living}
    rules = tuple(dict.fromkeys(name for check in checks.values() for name in check.rules))
    together = Check("dice", "for initiative", 20, basis="plus Manoeuvre", rules=rules)
    faces = referee.roll_each(together, entry.dice, list(checks))
    if missing := [referee.state.name(figure) for figure in checks if figure not in faces]:
        referee.breach("wrong_dice_count", f"Every living figure rolls initiative, and {missing[0]} has no die.")
    referee.record(InitiativeSet({figure: face + checks[figure].bonus for figure, face in faces.items()}))


def _initiative_check(referee: Referee, figure: FigureState) -> Check:
    scene = Scene(referee, figure)
    return scene.check("dice", "for initiative", roll="initiative", by=figure, bonus=figure.stats["manoeuvre"])


def action_roll(scene: Scene) -> Check:
    return scene.check("dice", "for actions", roll="actions", by=scene.actor, count=1, basis="one action a pip")


def shot(scene: Scene) -> tuple[Check, ...]:
    combat, manoeuvre = scene.actor.stats["combat"], scene.target.stats["manoeuvre"]
    hit = scene.check(
        "hit",
        "to hit",
        roll="hit",
        by=scene.actor,
        need=combat + 1,
        basis=f"above Combat {combat}",
        modifiers=scene.modifier("cover", 1, "soft cover", when="soft")
        + scene.modifier("cover", 2, "hard cover", when="hard")
        + scene.modifier("engaged", 2, "the target touches an ally")
        + scene.modifier("closest", 1, "not the closest enemy", when=False),
        top_face_succeeds=True,
    )
    above = f"above Manoeuvre {manoeuvre}"
    save = scene.check(
        "save", "to save", roll="save", by=scene.target, need=manoeuvre + 1, basis=above, carries="failures"
    )
    if hit.bonus <= hit.die:
        return hit, save
    confirm = scene.check("confirm", "to confirm", roll=None, by=scene.actor, need=6, basis="a 6 must follow the 6")
    return hit, confirm, save


def melee(scene: Scene) -> tuple[Check, ...]:
    attack, defence = scene.actor.stats["combat"], scene.target.stats["combat"]
    return (
        scene.check(
            "attack",
            "to attack",
            roll="melee",
            by=scene.actor,
            count=1,
            bonus=attack,
            basis=f"plus Combat {attack}",
            carries="total",
        ),
        scene.check(
            "defence",
            "to defend",
            roll="defence",
            by=scene.target,
            count=1,
            bonus=defence,
            basis=f"plus Combat {defence}",
            carries="total",
        ),
    )


def end_activation(referee: Referee, entry: entries.EndActivation) -> None:
    referee.activation()
    close_activation(referee)


RULESET = Ruleset(
    name="d20-skirmish",
    version=1,
    title="D20 skirmish",
    credit="Deathzap",
    stats=(
        Stat("manoeuvre", "Manoeuvre", range(1, 6), 3, aliases=("m", "man", "maneuver", "manoeuver", "manouvre")),
        Stat("combat", "Combat", range(1, 7), 3, aliases=("c", "com")),
    ),
    own_entries={
        "initiative": Initiative,
        "activate": entries.Activate,
        "move": entries.Move,
        "shoot": Shoot,
        "melee": Melee,
        "end_activation": entries.EndActivation,
    },
    wound_limit=lambda stats: WOUND_LIMIT,
    rules=Rules(
        opening="initiative",
        handlers={"initiative": initiative, "end_activation": end_activation},
        needs_opening=lambda state: not state.opened,
        may_activate=may_activate,
        may_end_round=lambda state: not state.ready(),
        action_roll=action_roll,
        actions=sum,
        shot=shot,
        melee=melee,
        free_move=lambda stats: stats["manoeuvre"],
        lacks_rolls=("block", "stamina"),
    ),
)
