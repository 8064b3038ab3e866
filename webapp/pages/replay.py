"""Stepping through a game on its map."""

from functools import lru_cache

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.battle import Battle
from batrep.domain.events import DiceRolled
from batrep.domain.refusal import Refused
from batrep.domain.rulesets import ruleset_of
from batrep.reports.describe import describe_entry
from batrep.reports.replay import STRIDES, Replay, Stride
from batrep.reports.story import Story, tell
from batrep.webapp.access import Visit, game_route

blueprint = Blueprint("replay", __name__)


@blueprint.get("/games/<game>/replay")
@game_route("public")
def page(visit: Visit) -> ResponseReturnValue:
    # What was known at the time includes text that has since been struck, which the public does not get.
    known = request.args.get("view") == "known" and not visit.public
    stride: Stride = next((each for each in STRIDES if each == request.args.get("by")), "entry")
    replay = Replay(visit.battle, known, stride)

    def link(place: int) -> str:
        view, by = "known" if known else None, None if stride == "entry" else stride
        return url_for(".page", game=visit.id, at=replay.numbers[place], view=view, by=by)

    number = request.args.get("at", 0, type=int)
    if not 0 <= number <= visit.battle.version:
        raise Refused("not_found", f"This game has no entry {number}; its latest is {visit.battle.version}.")
    place = replay.place_of(number)
    # Without scripts, the slider is a form that sends a place instead of an entry.
    if (slid := request.args.get("place", type=int)) is not None:
        return redirect(link(min(max(slid, 0), len(replay.numbers) - 1)), 303)

    frame = replay.frame(place)
    state = frame.played[-1].after if frame.played else frame.battle.opening
    ruled = frame.battle.ruled.get(frame.number)
    return render_template(
        "web/replay.html",
        replay=replay,
        frame=frame,
        place=place,
        link=link,
        known=known,
        stride=stride,
        state=state,
        limits={figure.id: ruleset_of(state.setup).limit_of(state.setup, figure) for figure in state.figures.values()},
        happened=describe_entry(frame.battle, frame.number, visit.public) if frame.number else None,
        rolls=[fact for fact in (ruled.facts if ruled else ()) if isinstance(fact, DiceRolled)],
        story=frame.story_so_far(_story(frame.battle).paragraphs),
    )


# Scrubbing asks for the same game's story many times a second.
@lru_cache(maxsize=4)
def _story(battle: Battle) -> Story:
    return tell(battle)
