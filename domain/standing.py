"""Where a game stands, as `batrep check` and the API say it."""

from collections.abc import Iterable

from batrep.domain.battle import Battle
from batrep.domain.fields import Json
from batrep.domain.ruleset import Rules
from batrep.domain.rulesets import ruleset_of
from batrep.domain.state import State


def rules_in_force(state: State) -> Rules | None:
    """The rules that govern turns now: none in highlights, or once the game is over."""
    return ruleset_of(state.setup).rules if state.detail == "dice" and not state.finished else None


def may_activate(state: State) -> list[str]:
    rules = rules_in_force(state)
    return rules.may_activate(state) if rules and not state.activation and not rules.needs_opening(state) else []


def may_end_round(state: State) -> bool:
    rules = rules_in_force(state)
    return not state.activation and rules.may_end_round(state) if rules else not state.finished


def state_json(battle: Battle, struck: Iterable[int] | None = None) -> Json:
    state = battle.state
    figures, living, activation = state.figures.values(), state.living(), state.activation
    return {
        "status": "finished" if state.finished else "playing",
        "round": state.round,
        "winner": state.winner,
        "score": state.score,
        "objectives": list(state.objectives),
        "wounds": {figure.id: figure.wounds for figure in figures},
        "killed": [figure.id for figure in figures if figure.status == "killed"],
        "away": [figure.id for figure in figures if figure.status in ("reserve", "left")],
        "exhausted": [figure.id for figure in living if figure.id in state.exhausted] if rules_in_force(state) else [],
        "positions": {figure.id: figure.at and [_neat(length) for length in figure.at] for figure in living},
        "active": activation and activation.figure,
        "actions_left": activation and activation.actions_left,
        "may_activate": may_activate(state),
        "may_end_round": may_end_round(state),
        "flagged": sorted(state.flagged),
        "struck": sorted(battle.struck if struck is None else struck),
    }


def _neat(length: float) -> float:
    return int(length) if length == int(length) else length
