"""The list of games."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from batrep.webapp.access import open_route

blueprint = Blueprint("games", __name__)


@blueprint.get("/")
@open_route
def index() -> ResponseReturnValue:
    return "Games"
