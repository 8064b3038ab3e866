"""Contesting a roll or an entry, and settling it."""

from contextlib import nullcontext

from flask import Blueprint, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain import limits
from batrep.domain.disputes import outcomes_open_to
from batrep.domain.fields import Json
from batrep.domain.refusal import Refused
from batrep.reports.contests import changes_since, rerolls_for
from batrep.reports.history import history_of
from batrep.reports.rolls import attack_in
from batrep.webapp.access import Visit, game_route
from batrep.webapp.audit_view import audit_of, known_contest, known_roll, number_in, typed_faces, typed_text
from batrep.webapp.errors import status_of
from batrep.webapp.forms import entry_form, fields_of, read_entry
from batrep.webapp.forms.sending import request_key, seen_version
from batrep.webapp.photo_uploads import read_upload, stored_photo
from batrep.webapp.previews import may_correct, posted_correction, preview_or_refusal
from batrep.webapp.rerolls import amendment_for, citing, logged_reroll, throwable

blueprint = Blueprint("contests", __name__, url_prefix="/games/<game>/contests")


@blueprint.route("/new", methods=["GET", "POST"])
@game_route("write", max_bytes=limits.PHOTO_BYTES + limits.MEGABYTE)
def new(visit: Visit) -> ResponseReturnValue:
    found = known_roll(visit, request.args["roll"]) if "roll" in request.args else None
    number = found.number if found else number_in(request.args.get("entry"))
    if number is None or not visit.battle.stands(number) or (found and not found.stands):
        raise Refused("not_found", "Only a roll or an entry of the play as it stands can be contested.")
    refused = None
    if request.method == "POST":
        entry: Json = {"do": "contest", **({"roll": found.id} if found else {"entry": number})}
        entry |= {name: text for name in ("side", "reason") if (text := typed_text(name))}
        upload = request.files.get("photo")
        try:
            with stored_photo(visit.id, read_upload(upload).content) if upload else nullcontext() as photo:
                accepted = visit.submit(entry | ({"photo": photo} if photo else {}), key=request_key(request.form))
            return redirect(url_for(".page", game=visit.id, number=accepted.number), 303)
        except Refused as cause:
            refused = cause
    row = audit_of(visit).row(number)
    shown = render_template("web/audit/new_contest.html", found=found, row=row, refused=refused)
    return shown, status_of(refused) if refused else 200


@blueprint.get("/<int:number>")
@game_route("public")
def page(visit: Visit, number: int) -> ResponseReturnValue:
    return _page(visit, number)


@blueprint.post("/<int:number>")
@game_route("write")
def settle(visit: Visit, number: int) -> ResponseReturnValue:
    try:
        return _settled(visit, number, {"outcome": request.form.get("outcome")})
    except Refused as refused:
        return _page(visit, number, refused)


@blueprint.post("/<int:number>/reroll")
@game_route("write")
def reroll(visit: Visit, number: int) -> ResponseReturnValue:
    contested = known_contest(visit.battle, number)
    if not may_correct(visit, contested):
        raise Refused("forbidden", "A re-roll is for an open contest, and for the other side to grant.")
    draft = posted_correction() if "correction" in request.form else None
    draft, roll = amendment_for(visit, contested, request.form.get("field", ""), draft)
    faces = None if request.form.get("by") == "batrep" else typed_faces(len(roll.faces))
    g.visit, thrown = logged_reroll(visit, contested, roll, faces)
    return preview_or_refusal(g.visit, citing(g.visit, draft, roll, thrown))


@blueprint.route("/<int:number>/adjust", methods=["GET", "POST"])
@game_route("write")
def adjust(visit: Visit, number: int) -> ResponseReturnValue:
    contested, state, refused = known_contest(visit.battle, number), visit.battle.state, None
    if request.method == "POST":
        try:
            settlement = {"outcome": "corrected", "correction": read_entry(state, request.form)}
            return _settled(visit, number, settlement, seen_version(request.form))
        except Refused as cause:
            refused = cause
    elif not may_correct(visit, contested):
        return redirect(url_for(".page", game=visit.id, number=number), 303)
    attack = attack_in(visit.battle.ruled[contested.raised.entry].facts)
    values = request.form or fields_of(state, {"do": "adjust", "figure": attack and attack.target})
    shown = render_template("web/audit/adjust.html", contested=contested, form=entry_form(state, values, refused))
    return shown, status_of(refused) if refused else 200


def _page(visit: Visit, number: int, refused: Refused | None = None) -> ResponseReturnValue:
    battle, audit, contested = visit.battle, audit_of(visit), known_contest(visit.battle, number)
    row, step = audit.row(contested.raised.entry), history_of(battle).steps.get(contested.raised.entry)
    rolls = throwable(step) if step else []
    may_settle = visit.may_write and not contested.settled
    return render_template(
        "web/audit/contest.html",
        audit=audit,
        contested=contested,
        row=row,
        step=step,
        throwable=[roll for roll in rolls if contested.raised.field in (None, roll.field)],
        outcomes=outcomes_open_to(visit.by, contested.raised.side) if may_settle else (),
        rerolls=rerolls_for(battle, contested),
        settling=audit.changes_made(contested.settled_in) if contested.settled_in else [],
        since=changes_since(battle, contested),
        refused=refused,
    ), status_of(refused) if refused else 200


def _settled(visit: Visit, number: int, how: Json, seen: int | None = None) -> ResponseReturnValue:
    reason = {"reason": why} if (why := typed_text("why")) else {}
    visit.submit({"do": "settle", "contest": number, **how, **reason}, seen=seen, key=request_key(request.form))
    flash("The contest is settled.", "success")
    return redirect(url_for(".page", game=visit.id, number=number), 303)
