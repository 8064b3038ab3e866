"""The share page."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from batrep.webapp.access import Visit, game_route

blueprint = Blueprint("share", __name__, url_prefix="/games/<game>/share")


@blueprint.get("")
@game_route("read")
def page(visit: Visit) -> ResponseReturnValue:
    return render_template("web/base.html")
