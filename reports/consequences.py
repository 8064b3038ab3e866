"""What a correction would change, set beside the game as it is. Later play is kept as logged, and never guessed."""

from typing import NamedTuple

from batrep.domain.battle import Battle
from batrep.domain.fields import Json
from batrep.domain.refusal import Refused, counted
from batrep.domain.state import FigureState, State
from batrep.domain.what_if import what_if
from batrep.reports.audit import Audit, Difference
from batrep.reports.history import Change, history_of

_STATUS = {"reserve": "in reserve", "left": "off the table"}
_MOST_SHOWN = 20


class FigureChange(NamedTuple):
    figure: str
    name: str
    was: str
    would_be: str


class Consequences(NamedTuple):
    """The states are compared at the end of the play or, where it is `blocked`, just before that entry.

    `own` is the change itself, and `later` the first of the `later_count` entries that it touches.
    """

    imagined: Battle
    own: Difference | None
    revision: list[str]
    later: list[Difference]
    later_count: int
    flagged_count: int
    swept: int
    blocked: Refused | None
    was: State
    would_be: State
    figures: list[FigureChange]


def consequences(battle: Battle, correction: Json, clearing: int | None = None) -> Consequences:
    """With `clearing`, that entry and the play after it are struck first. Raises `Refused` as the correction would."""
    cleared = battle if clearing is None else what_if(battle, strike_onward(clearing)).battle
    imagined, _, blocked, struck = what_if(cleared, correction)
    audit, number = Audit(imagined), imagined.version
    really_struck = set(struck)
    changes = [each for each in audit.changes_made(number) if each.how != "struck" or each.number in really_struck]
    own = changes[0] if changes and correction["do"] != "revise" else None
    later = [audit.difference(each) for each in changes if each is not own and each.how == "knock_on"]
    # An entry whose words and rules are the same has only moved a counter.
    later = [each for each in later if each.before != each.after or each.broken or each.mended]
    was = history_of(battle).tables[blocked.blocked_by] if blocked and blocked.blocked_by else battle.state
    return Consequences(
        imagined,
        own and audit.difference(own),
        audit.revision(number),
        sorted(later, key=lambda each: not each.broken)[:_MOST_SHOWN],
        len(later),
        sum(bool(each.broken) for each in later),
        len(really_struck - battle.struck.keys()) - _strikes(own),
        blocked,
        was,
        imagined.state,
        _figure_changes(was, imagined.state),
    )


def strike_onward(number: int) -> Json:
    return {"do": "strike", "entry": number, "onward": True}


def _strikes(own: Change | None) -> bool:
    return own is not None and own.how == "struck"


def condition(figure: FigureState | None, state: State) -> str:
    if figure is None:
        return "not in the game"
    if figure.status == "killed":
        return "killed" if state.setup.casualty == "killed" else "out of action"
    hurt = counted(figure.wounds, "wound") if figure.wounds else "unhurt"
    return hurt if figure.living else f"{_STATUS[figure.status]}, {hurt}"


def _figure_changes(was: State, would_be: State) -> list[FigureChange]:
    pairs = (
        FigureChange(
            figure,
            (would_be if figure in would_be.figures else was).name(figure),
            condition(was.figures.get(figure), was),
            condition(would_be.figures.get(figure), would_be),
        )
        for figure in was.figures | would_be.figures
    )
    return [pair for pair in pairs if pair.was != pair.would_be]
