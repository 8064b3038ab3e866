"""The deployment page."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from batrep.webapp.access import Visit, game_route

blueprint = Blueprint("deployment", __name__, url_prefix="/games/<game>/deployment")


@blueprint.get("")
@game_route("write")
def page(visit: Visit) -> ResponseReturnValue:
    return render_template("web/base.html")
