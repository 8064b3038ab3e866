"""What a warband and each of its figures have done, over all their games."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from batrep.domain.warbands.careers import Moment
from batrep.webapp.access import host_route
from batrep.webapp.context import journal
from batrep.webapp.warband_views import one_page

blueprint = Blueprint("careers", __name__, url_prefix="/warbands/<warband>")

_GAMES_A_PAGE = 20


@blueprint.get("/career")
@host_route()
def page(warband: str) -> ResponseReturnValue:
    warbands = journal().warbands
    found, career = warbands.get(warband), journal().careers.of(warband)
    outings, number, pages = one_page(career.outings[::-1], _GAMES_A_PAGE)
    return render_template(
        "web/warbands/career.html",
        key=warband,
        warband=found,
        career=career,
        rivals=sorted(career.rivals.values(), key=lambda rivalry: -rivalry.results.total()),
        known=warbands.names() | warbands.names(put_away=True),
        outings=outings,
        page=number,
        pages=pages,
    )


@blueprint.get("/figures/<member>/career")
@host_route()
def figure(warband: str, member: str) -> ResponseReturnValue:
    found = journal().warbands.get(warband)
    figure = found.member(member)
    career = journal().careers.of(warband).figures[member]
    outings, number, pages = one_page([*reversed(career.games.values())], _GAMES_A_PAGE)
    moments: dict[str, list[Moment]] = {}
    for moment in career.moments:
        moments.setdefault(moment.game, []).append(moment)
    return render_template(
        "web/warbands/figure_career.html",
        key=warband,
        warband=found,
        member=figure,
        career=career,
        moments=moments,
        outings=outings,
        page=number,
        pages=pages,
    )
