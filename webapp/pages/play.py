"""The play page, and the routes that its scripts use."""

from dataclasses import replace

from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.fields import plain, validated
from batrep.domain.text_files import parsed_json
from batrep.webapp.access import Visit, game_route
from batrep.webapp.pad.screen import screen_json
from batrep.webapp.pad.sending import Sent, Unfinished, log_or_ask

blueprint = Blueprint("play", __name__, url_prefix="/games/<game>")


@blueprint.get("")
@game_route("public")
def home(visit: Visit) -> ResponseReturnValue:
    return redirect(url_for("report.page" if visit.public else ".page", game=visit.id))


@blueprint.get("/play")
@game_route("read")
def page(visit: Visit) -> ResponseReturnValue:
    return render_template("web/play.html", screen=screen_json(visit))


@blueprint.get("/version")
@game_route("read")
def version(visit: Visit) -> ResponseReturnValue:
    return ("", 204) if _seen(visit) else jsonify(version=visit.battle.version)


@blueprint.get("/play/screen")
@game_route("read")
def screen(visit: Visit) -> ResponseReturnValue:
    return ("", 204) if _seen(visit) else jsonify(screen_json(visit))


@blueprint.get("/play/forms")
@game_route("write")
def forms(visit: Visit) -> ResponseReturnValue:
    return render_template("web/entry_forms.html")


@blueprint.post("/play/pad")
@game_route("write")
def send(visit: Visit) -> ResponseReturnValue:
    body = parsed_json(request.get_data(), "bad_request", "The request")
    try:
        battle = log_or_ask(visit, validated(Sent, plain(body, "bad_request"), "bad_request"))
    except Unfinished as unfinished:
        return jsonify(question=unfinished.question)
    return jsonify(screen=screen_json(replace(visit, battle=battle)))


def _seen(visit: Visit) -> bool:
    return request.args.get("seen") == str(visit.battle.version)
