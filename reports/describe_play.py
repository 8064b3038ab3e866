"""The facts of one play entry as plain sentences."""

from collections.abc import Iterable, Iterator, Sequence

from batrep.domain import events as e
from batrep.domain.dice import Check
from batrep.domain.fields import Point
from batrep.domain.refusal import counted
from batrep.domain.setup import Setup

_MOST_NAMED = 6


def describe_facts(facts: Sequence[e.Fact], setup: Setup) -> str:
    return " ".join(_sentences(facts, setup))


def purpose_of(check: Check) -> str:
    """ "to hit", or "for Nerve" where a player named the roll."""
    return check.purpose if check.purpose.startswith(("to ", "for ")) else f"for {check.purpose}"


def final_faces(check: Check, facts: Iterable[e.Fact]) -> list[int]:
    """The faces thrown for a check, after any re-roll."""
    thrown = {fact.field: fact.faces for fact in facts if type(fact) is e.DiceRolled}
    return check.after_rerolls(thrown.get(check.field, ()), thrown.get(f"{check.field}_reroll", ()))


def inches(length: float) -> str:
    return counted(round(length, 1), "inch", "inches")


def spot(point: Point) -> str:
    return f"({round(point[0], 1):g}, {round(point[1], 1):g})"


def listed(faces: Iterable[object]) -> str:
    return ", ".join(map(str, faces))


def score_line(points: dict[str, int], setup: Setup) -> str:
    return listed(f"{setup.side_name(side)} {score}" for side, score in points.items())


def _sentences(facts: Sequence[e.Fact], setup: Setup) -> Iterator[str]:
    name = setup.figure_name
    roll = next((fact for fact in facts if type(fact) is e.DiceRolled), None)
    for fact in facts:
        match fact:
            case e.DiceRolled() if all(type(each) in (e.DiceRolled, e.RuleBroken, e.GameEnded) for each in facts):
                yield _free_roll(fact, setup)
            case e.RolledOff():
                faces = score_line(dict(zip(roll.owners, roll.faces, strict=True)), setup) if roll else "no dice"
                result = f"First turn to {setup.side_name(fact.winner)}" if fact.winner else "A tie, so roll again"
                yield f"Roll-off: {faces}. {result}."
            case e.InitiativeSet():
                order = sorted(fact.totals.items(), key=lambda pair: -pair[1])
                more = f" and {len(order) - _MOST_NAMED} more" if order[_MOST_NAMED:] else ""
                yield f"Initiative: {listed(f'{name(who)} {total}' for who, total in order[:_MOST_NAMED])}{more}."
            case e.ActivationStarted():
                yield f"{name(fact.figure)} activates with {counted(fact.actions, 'action')}."
            case e.ActivationEnded():
                yield f"{name(fact.figure)} {'is exhausted' if fact.exhausted else 'stays fresh'}."
            case e.FigureMoved():
                yield _moved(fact, name(fact.figure))
            case e.AttackMade():
                yield _attack(fact, facts, setup)
            case e.RoundScored():
                scored = f"Points: {score_line(fact.points, setup)}." if any(fact.points.values()) else ""
                yield f"Round {fact.round} ends. {scored}".strip()
            case e.GameEnded():
                yield _ended(fact, setup)
            case _ if sentence := _about_a_figure(fact, setup) or _about_the_table(fact, setup):
                yield sentence


def _about_a_figure(fact: e.Fact, setup: Setup) -> str | None:
    who = setup.figure_name(getattr(fact, "figure", None) or "")
    why = f" ({reason})" if (reason := getattr(fact, "reason", None)) else ""
    match fact:
        case e.FigureWounded():
            total = f", {fact.total} in all" if fact.total != fact.wounds else ""
            return f"{who} takes {counted(fact.wounds, 'wound')}{total}{why}."
        case e.FigureHealed():
            return f"{who} recovers {counted(fact.wounds, 'wound')}, leaving {fact.total or 'none'}{why}."
        case e.FigureKilled():
            return f"{who} is {'killed' if setup.casualty == 'killed' else 'out of action'}{why}."
        case e.FigureRevived():
            return f"{who} is back in the game{why}."
        case e.StatsChanged():
            stats = listed(f"{stat} {value}" for stat, value in fact.stats.items())
            return f"{who} now has {stats or 'other stats'}{why}."
        case e.FigureEntered():
            return f"{who} enters the table{f' at {spot(fact.at)}' if fact.at else ''}."
        case e.FigureLeft():
            return f"{who} leaves the table{why}."
        case e.DeedDone():
            target = f" (with {setup.figure_name(fact.target)})" if fact.target else ""
            where = f", {fact.where}" if fact.where else ""
            return _stopped(f"{who}: {fact.text.strip()}{target}{where}") if fact.text else f"A deed by {who}."
        case e.SpecialRuleSpent():
            return f"{who} uses {fact.name}."
    return None


def _about_the_table(fact: e.Fact, setup: Setup) -> str | None:
    match fact:
        case e.ObjectiveMoved():
            return f"{_objective(fact.objective, setup)} {'was really at' if fact.fix else 'moves to'} {spot(fact.to)}."
        case e.ObjectiveVanished():
            return f"{_objective(fact.objective, setup)} vanishes."
        case e.NoteMade():
            about = f" on {setup.figure_name(fact.figure)}" if fact.figure else ""
            return _stopped(f"Note{about}: {fact.text.strip()}") if fact.text else "A note."
        case e.DetailChanged():
            return f"{'Every die is' if fact.level == 'dice' else 'Turns and moves are not'} logged from here."
    return None


def _attack(attack: e.AttackMade, facts: Sequence[e.Fact], setup: Setup) -> str:
    verb = "shoots at" if attack.kind == "ranged" else "charges" if attack.charge else "attacks"
    where = f" {attack.where}" if attack.where else ""
    opening = f"{setup.figure_name(attack.figure)} {verb} {setup.figure_name(attack.target)}{where}"
    if not attack.checks:
        result = {"missed": "a miss", "saved": "saved"}.get(attack.result, "a hit")
        return f"{opening}: {result}{f' ({attack.effect})' if attack.effect else ''}."
    dealt = f" Played as {counted(attack.wounds, 'wound')}." if attack.wounds != attack.dice_wounds else ""
    unharmed = " No wounds." if not attack.wounds and not dealt else ""
    return f"{opening}: {_dice_result(attack, facts)}.{dealt}{unharmed}"


def _dice_result(attack: e.AttackMade, facts: Sequence[e.Fact]) -> str:
    first, *later = attack.checks
    faces = final_faces(first, facts)
    if first.carries == "total":
        totals = (max(final_faces(check, facts), default=0) + check.bonus for check in attack.checks)
        return " against ".join(map(str, totals))
    carried = first.successes(faces)
    parts = [f"{counted(carried, 'hit') if carried else 'no hits'} from {counted(len(faces), 'die', 'dice')}"]
    stopped = 0
    for check in later:
        before, carried = carried, check.passed_on(carried, final_faces(check, facts)[: check.dice_for(carried)])
        if check.carries == "failures":
            stopped += before - carried
        elif before:
            parts.append(f"{carried or 'none'} confirmed")
    return listed([*parts, f"{stopped} stopped"] if stopped else parts)


def _free_roll(roll: e.DiceRolled, setup: Setup) -> str:
    check = roll.check
    who = setup.figure_name(check.figure) if check.figure else setup.side_name(roll.side or "")
    die = "" if check.die == 6 else f" on a D{check.die}"
    need = "" if check.need is None else f", needing {check.need}+"
    return f"Roll by {who} {purpose_of(check)}: {listed(roll.faces)}{die}{need}."


def _moved(move: e.FigureMoved, who: str) -> str:
    if move.how in ("place", "fix") and move.to:
        return f"{who} {'was really at' if move.how == 'fix' else 'is placed at'} {spot(move.to)}."
    length = f" {inches(move.inches)}" if move.inches is not None else ""
    return f"{who} {'dashes' if move.how == 'dash' else 'moves'}{length}."


def _ended(ended: e.GameEnded, setup: Setup) -> str:
    results = {"draw": "The game ends in a draw", "none": "The game is abandoned"}
    result = results.get(ended.winner) or f"The game is won by {setup.side_name(ended.winner)}"
    return f"{result}{f' ({ended.reason})' if ended.reason else ''}."


def _objective(objective: str, setup: Setup) -> str:
    name = setup.objective_names.get(objective) or "an objective"
    return name[0].upper() + name[1:]


def _stopped(text: str) -> str:
    return text if text.endswith((".", "!", "?", "…", "”", '"')) else f"{text}."
