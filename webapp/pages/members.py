"""Adding, changing and retiring a warband's figures, and their portraits."""

import hashlib
from collections.abc import Mapping

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain import limits
from batrep.domain.refusal import Refused
from batrep.domain.rulesets import latest_rulesets
from batrep.domain.warbands.warband import add_figures, change_figure, retire_figure
from batrep.webapp.access import host_route
from batrep.webapp.context import journal
from batrep.webapp.member_form import fields_of, typed_figure
from batrep.webapp.photo_uploads import read_upload

blueprint = Blueprint("members", __name__, url_prefix="/warbands/<warband>")

_PORTRAIT_PIXELS = 800
_FORM_BYTES = limits.PHOTO_BYTES + limits.MEGABYTE


@blueprint.route("/figures", methods=["GET", "POST"])
@host_route(max_bytes=_FORM_BYTES)
def new(warband: str) -> ResponseReturnValue:
    return _save(warband, None) if request.method == "POST" else _form(warband, None, {})


@blueprint.route("/figures/<member>", methods=["GET", "POST"])
@host_route(max_bytes=_FORM_BYTES)
def page(warband: str, member: str) -> ResponseReturnValue:
    figure = journal().warbands.get(warband).member(member)
    return _save(warband, member) if request.method == "POST" else _form(warband, member, fields_of(figure))


@blueprint.post("/figures/<member>/retire")
@host_route()
def retire(warband: str, member: str) -> ResponseReturnValue:
    retired = "back" not in request.form
    name = journal().warbands.change(warband, lambda now: retire_figure(now, member, retired)).member(member).name
    flash(f"{name} has retired, and can be brought back below." if retired else f"{name} is back.", "success")
    return redirect(url_for("warbands.page", warband=warband), 303)


@blueprint.get("/portraits/<photo>.jpg")
@host_route()
def portrait(warband: str, photo: str) -> ResponseReturnValue:
    warbands = journal().warbands
    content = warbands.portrait(warband, photo) if photo in warbands.get(warband).portraits else None
    if content is None:
        abort(404, "There is no such portrait.")
    response = Response(content, mimetype="image/jpeg")
    response.set_etag(photo)
    return response.make_conditional(request)


def _save(warband: str, member: str | None) -> ResponseReturnValue:
    try:
        figure, picture = typed_figure(request.form), _uploaded_portrait()
        if picture or "no_portrait" in request.form:
            figure["portrait"] = hashlib.sha256(picture).hexdigest() if picture else None
        journal().warbands.change(
            warband, lambda now: change_figure(now, member, figure) if member else add_figures(now, [figure]), picture
        )
    except Refused as refused:
        return _form(warband, member, request.form, refused), 422
    flash(f"{figure['name']} is saved.", "success")
    return redirect(url_for(".new" if "another" in request.form else "warbands.page", warband=warband), 303)


def _uploaded_portrait() -> bytes:
    file = request.files.get("portrait")
    try:
        return read_upload(file, _PORTRAIT_PIXELS).content if file and file.filename else b""
    except Refused as refused:
        raise Refused(refused.code, refused.message, place="portrait") from None


def _form(key: str, member: str | None, typed: Mapping[str, str], refused: Refused | None = None) -> str:
    warband = journal().warbands.get(key)
    return render_template(
        "web/warbands/figure.html",
        key=key,
        warband=warband,
        member=member and warband.member(member),
        rulesets=latest_rulesets().values(),
        in_use={ruleset for figure in warband.figures for ruleset in figure.stats},
        typed=typed,
        refused=refused,
    )
