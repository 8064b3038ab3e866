"""A game's photos: adding, placing, hiding, taking down and serving them."""

import re
from datetime import timedelta

from flask import Blueprint, Response, abort, flash, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain import limits
from batrep.domain.battle import Battle
from batrep.domain.refusal import Refused
from batrep.webapp.access import Visit, game_route
from batrep.webapp.context import journal
from batrep.webapp.photo_places import read_place
from batrep.webapp.photo_uploads import add_photos

blueprint = Blueprint("photos", __name__, url_prefix="/games/<game>/photos")


@blueprint.get("")
@game_route("read")
def page(visit: Visit) -> ResponseReturnValue:
    return render_template("web/photos/page.html")


@blueprint.post("")
@game_route("write", max_bytes=limits.ARCHIVE_BYTES)
def add(visit: Visit) -> ResponseReturnValue:
    files = [file for _, file in request.files.items(multi=True) if file.filename]
    if not files:
        raise Refused("invalid_entry", "Choose at least one photo.", place="files")
    details = {**read_place(visit.battle, request.form), "caption": request.form.get("caption", "").strip() or None}
    minutes = request.form.get("utc_offset", "")
    zone = timedelta(minutes=int(minutes)) if re.fullmatch(r"-?[0-9]{1,3}", minutes) else None
    uploads = add_photos(visit, files, details, zone)
    if request.accept_mimetypes.best == "application/json":
        return jsonify(photos=[upload._asdict() for upload in uploads])
    flash("Photos added.", "success")
    return redirect(url_for(".page", game=visit.id), 303)


@blueprint.get("/<photo>.jpg")
@game_route("public")
def file(visit: Visit, photo: str) -> ResponseReturnValue:
    allowed = _shown(visit.battle) if visit.public else visit.battle.record.kept_photos
    content = journal().photos.get(visit.id, photo) if photo in allowed else None
    if content is None:
        abort(404, "There is no such photo.")
    return Response(content, mimetype="image/jpeg")


def _shown(battle: Battle) -> set[str]:
    return {name for name, photo in battle.record.photos.items() if not photo.hidden} | battle.setup.portraits
