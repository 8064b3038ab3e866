"""What follows from a game: a rematch, or a side that is kept as a warband."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.setup_rules import read_setup
from batrep.domain.warbands.adoption import has_more
from batrep.domain.warbands.past import past_for_rematch
from batrep.domain.warbands.rematch import rematch_of
from batrep.webapp.access import Visit, game_route
from batrep.webapp.context import journal
from batrep.webapp.pad.table import lighter_way

blueprint = Blueprint("rematch", __name__, url_prefix="/games/<game>")


@blueprint.app_template_global()
def warbands_of(visit: Visit) -> dict[str, tuple[str | None, bool]]:
    """For each side that is a warband: its id, and whether the game has anything that it lacks."""
    setup, sides, found = visit.battle.setup, journal().careers.outcome(visit.id).sides, {}
    for side in setup.sides:
        fielded = sides.get(side.id)
        if fielded and (warband := journal().warbands.find(fielded.warband)):
            found[side.id] = fielded.warband, has_more(warband, side, setup.ruleset, fielded.members)
    return found


@blueprint.post("/rematch")
@game_route("host")
def start(visit: Visit) -> ResponseReturnValue:
    before, outcome = visit.battle.setup, journal().careers.outcome(visit.id)
    raw = rematch_of(before, outcome)
    setup = read_setup(raw)
    warbands = {side.warband for side in setup.sides if journal().warbands.find(side.warband)}
    past = journal().careers.past(setup) if len(warbands) == len(setup.sides) else past_for_rematch(before, outcome)
    if past:
        raw["past"] = past.model_dump(mode="json", exclude_defaults=True)
    photos = {name: content for name in setup.portraits if (content := journal().photos.get(visit.id, name))}
    game = journal().games.create(raw, photos=photos, once=request.form.get("once"))
    flash("The rematch is set up, with the same table, scenario and forces.", "success")
    mode = lighter_way(visit.battle) if setup.detail == "highlights" else None
    return redirect(url_for("play.page", game=game, mode=mode), 303)


@blueprint.post("/warbands")
@game_route("host")
def save_side(visit: Visit) -> ResponseReturnValue:
    warband = journal().warbands.save_side(visit.id, request.form.get("side", ""))
    flash("Saved. This game counts in the warband’s career.", "success")
    return redirect(url_for("warbands.page", warband=warband), 303)
