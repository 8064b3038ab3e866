"""How the dice treated each side."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from batrep.reports.faces import TRIALS, faces_rolled
from batrep.reports.luck import luck_of
from batrep.reports.luck_chart import luck_chart
from batrep.webapp.access import Visit, game_route
from batrep.webapp.audit_view import paged

blueprint = Blueprint("luck", __name__, url_prefix="/games/<game>/luck")


@blueprint.get("")
@game_route("public")
def page(visit: Visit) -> ResponseReturnValue:
    luck = luck_of(visit.battle)
    return render_template(
        "web/audit/luck.html",
        luck=luck,
        chart=luck_chart(luck),
        pages=paged(len(luck.throws), 100),
        faces=faces_rolled(visit.battle),
        trials=TRIALS,
    )
