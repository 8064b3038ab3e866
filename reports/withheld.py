"""Takes the players' own words out of facts that were struck or replaced, before the public sees them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from batrep.domain import events as e
from batrep.domain.dice import Check
from batrep.domain.setup import Setup

_BLANKS: dict[str, Any] = {"text": "", "reason": None, "where": None, "effect": None, "stats": {}, "message": ""}
_A_RULE = "a special rule"
_A_FIGURE = "a figure since removed"


def without_text(facts: Sequence[e.Fact], setup: Setup) -> list[e.Fact]:
    """The same dice and outcomes. Of names, only those that the game still has are kept."""
    return [_bare(fact, setup) for fact in facts]


def _bare(fact: Any, setup: Setup) -> e.Fact:
    changes = {name: blank for name, blank in _BLANKS.items() if hasattr(fact, name)}
    for name in ("figure", "target", "by"):
        if hasattr(fact, name):
            changes[name] = _figure(getattr(fact, name), setup)
    match fact:
        case e.DiceRolled():
            changes["check"] = _bare_check(fact.check, setup)
            # Only a roll that a player named has neither a basis nor owners.
            if not fact.check.basis and not fact.owners:
                changes["check"] = replace(changes["check"], purpose="for the record")
            changes["owners"] = tuple(
                each if each in setup.side_names else _figure(each, setup) for each in fact.owners
            )
        case e.AttackMade():
            changes["checks"] = tuple(_bare_check(check, setup) for check in fact.checks)
            changes["rules"] = ()
        case e.InitiativeSet():
            changes["totals"] = {figure: total for figure, total in fact.totals.items() if figure in setup.figures}
        case e.SpecialRuleSpent():
            changes["name"] = _A_RULE
    bare: e.Fact = replace(fact, **changes)
    return bare


def _bare_check(check: Check, setup: Setup) -> Check:
    modifiers = tuple(replace(each, reason=_A_RULE, rule=_A_RULE) if each.rule else each for each in check.modifiers)
    return replace(check, figure=_figure(check.figure, setup), modifiers=modifiers, rules=())


def _figure(figure: str | None, setup: Setup) -> str | None:
    return figure if figure is None or figure in setup.figures else _A_FIGURE
