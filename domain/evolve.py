"""Applies facts to the state. It never refuses, measures or judges, so loading a game never runs the rules."""

from collections.abc import Callable
from typing import Any

from batrep.domain import events as e
from batrep.domain.state import Activation, State


def evolve(state: State, fact: e.Fact) -> State:
    apply = _APPLY.get(type(fact))
    return apply(state, fact) if apply else state


def _with_figure(state: State, figure: str, **changes: Any) -> State:
    return state._replace(figures={**state.figures, figure: state.figures[figure]._replace(**changes)})


def _activation_started(state: State, fact: e.ActivationStarted) -> State:
    activation = Activation(fact.figure, fact.actions, fact.actions, fact.free_move, fact.last_call)
    return state._replace(activation=activation, begun=True, opened=True, last_side=state.figures[fact.figure].side)


def _activation_ended(state: State, fact: e.ActivationEnded) -> State:
    exhausted = state.exhausted | {fact.figure} if fact.exhausted else state.exhausted
    return state._replace(activation=None, exhausted=exhausted, turn=state.opponent(state.figures[fact.figure].side))


def _moved(state: State, fact: e.FigureMoved) -> State:
    activation = state.activation
    if activation and fact.actions_left is not None:
        activation = activation._replace(
            actions_left=fact.actions_left,
            free_move=activation.free_move + fact.extra_move,
            moved=activation.moved + (fact.inches or 0),
            done=_including(activation.done, fact.how),
        )
    figure = state.figures[fact.figure]._replace(at=fact.to)
    return state._replace(figures={**state.figures, fact.figure: figure}, activation=activation)


def _attacked(state: State, fact: e.AttackMade) -> State:
    activation = state.activation
    if activation and fact.actions_left is not None:
        activation = activation._replace(
            actions_left=fact.actions_left,
            shot_actions=activation.shot_actions + fact.actions,
            done=_including(activation.done, fact.kind),
        )
    return state._replace(activation=activation, begun=True)


def _including(done: tuple[str, ...], act: str) -> tuple[str, ...]:
    return done if act in done else (*done, act)


def _scored(state: State, fact: e.RoundScored) -> State:
    return state._replace(points={side: total + fact.points.get(side, 0) for side, total in state.points.items()})


def _vanished(state: State, fact: e.ObjectiveVanished) -> State:
    return state._replace(objectives={key: at for key, at in state.objectives.items() if key != fact.objective})


def _round_ended(state: State, fact: e.RoundEnded) -> State:
    number = fact.round if fact.last else fact.round + 1
    return state._replace(round=number, begun=False, opened=False, turn=None, exhausted=frozenset(), initiative={})


_APPLY: dict[type[e.Fact], Callable[[State, Any], State]] = {
    e.RolledOff: lambda s, f: s._replace(begun=True, opened=f.winner is not None, turn=f.winner),
    e.InitiativeSet: lambda s, f: s._replace(begun=True, opened=True, initiative=f.totals),
    e.ActivationStarted: _activation_started,
    e.ActivationEnded: _activation_ended,
    e.FigureMoved: _moved,
    e.AttackMade: _attacked,
    e.FigureWounded: lambda s, f: _with_figure(s, f.figure, wounds=f.total),
    e.FigureHealed: lambda s, f: _with_figure(s, f.figure, wounds=f.total),
    e.FigureKilled: lambda s, f: _with_figure(s, f.figure, status="killed", credit=f.credit, killer=f.by),
    e.FigureRevived: lambda s, f: _with_figure(s, f.figure, status="living", credit=None, killer=None),
    e.StatsChanged: lambda s, f: _with_figure(s, f.figure, stats={**s.figures[f.figure].stats, **f.stats}),
    e.FigureEntered: lambda s, f: _with_figure(s, f.figure, status="living", at=f.at),
    e.FigureLeft: lambda s, f: _with_figure(s, f.figure, status="left"),
    e.ObjectiveMoved: lambda s, f: s._replace(objectives={**s.objectives, f.objective: f.to}),
    e.DetailChanged: lambda s, f: s._replace(detail=f.level),
    e.SpecialRuleSpent: lambda s, f: s._replace(spent_rules=s.spent_rules | {(f.figure, f.name)}),
    e.RoundScored: _scored,
    e.ObjectiveVanished: _vanished,
    e.RoundEnded: _round_ended,
    e.GameEnded: lambda s, f: s._replace(winner=f.winner, activation=None),
}
