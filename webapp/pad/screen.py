"""The parts of the play page that the server draws, with or without scripts, and again after each entry."""

from typing import NamedTuple

from flask import render_template

from batrep.domain.events import DiceRolled
from batrep.domain.fields import Json
from batrep.reports.describe import describe_step
from batrep.webapp.access import Visit
from batrep.webapp.pad.table import table_json

_RECENT = 12
_PARTS = ("score", "earlier", "thrown", "latest", "recent", "roster", "notices", "after")


class Result(NamedTuple):
    number: int
    text: str
    rolls: list[DiceRolled]
    flagged: bool


def screen_json(visit: Visit) -> Json:
    battle, table = visit.battle, table_json(visit.battle)
    results = [
        Result(step.number, describe_step(step), step.all(DiceRolled), step.number in step.after.flagged[-1:])
        for step in reversed(battle.play[-_RECENT:])
    ]
    context = {"visit": visit, "results": results, "table": table}
    html = {part: render_template("web/play_parts.html", part=part, **context).strip() for part in _PARTS}
    return {**table, "html": html}
