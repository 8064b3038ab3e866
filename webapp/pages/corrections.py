"""Correcting the play, or only wondering what if. Every way leads to a preview, and only `make` stores anything."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.fields import Json
from batrep.domain.play import read_play_entry
from batrep.domain.refitting import rerolled, with_faces
from batrep.domain.refusal import Refused
from batrep.domain.rulesets import ruleset_of
from batrep.reports.consequences import strike_onward
from batrep.reports.describe import describe_entry, kind_label
from batrep.webapp.access import Visit, game_route
from batrep.webapp.audit_view import known_entry, known_roll, number_in, standing_step, typed_faces, typed_text
from batrep.webapp.forms import entry_form, fields_of, read_entry
from batrep.webapp.forms.reading import NO_REASON_GIVEN
from batrep.webapp.forms.sending import brief, changes_since, request_key, seen_version
from batrep.webapp.previews import fitted_correction, posted_correction, preview_or_refusal, preview_page

blueprint = Blueprint("corrections", __name__, url_prefix="/games/<game>")

_MOVED_ON = "The game moved on while you were reading, so nothing was changed. This is what it would do now."


@blueprint.route("/entries/<int:number>/<any(amend, insert):how>", methods=["GET", "POST"])
@game_route("read")
def form(visit: Visit, number: int, how: str) -> ResponseReturnValue:
    step, refused = standing_step(visit.battle, number), None
    state, values = step.before, request.form.copy()
    if request.method != "POST":
        do = request.args.get("do") or (step.do if how == "amend" else None)
        values = fields_of(state, step.played if how == "amend" and do == step.do else {"do": do}) if do else values
    elif "correction" in values:
        values = fields_of(state, _entry_in(visit, posted_correction()))
    else:
        try:
            place = "entry" if how == "amend" else "before"
            return preview_page(visit, {"do": how, place: number, "with": read_entry(state, values)})
        except Refused as cause:
            refused = cause
    entries = ruleset_of(state.setup).entries
    kinds = {do: kind_label(do) for do, model in entries.items() if model.needs_detail in (None, state.detail)}
    drawn = entry_form(state, values, refused) if values.get("do") else None
    return render_template("web/audit/form.html", step=step, how=how, form=drawn, kinds=kinds), 422 if refused else 200


@blueprint.get("/entries/<int:number>/<any(strike, restore):how>")
@game_route("read")
def strike_or_restore(visit: Visit, number: int, how: str) -> ResponseReturnValue:
    onward = {"onward": True} if how == "strike" and request.args.get("onward") else {}
    return preview_or_refusal(visit, {"do": how, "entry": known_entry(visit.battle, number), **onward})


@blueprint.post("/rolls/<roll>/what-if")
@game_route("read")
def other_faces(visit: Visit, roll: str) -> ResponseReturnValue:
    found = known_roll(visit, roll)
    step = standing_step(visit.battle, found.number)
    entry = rerolled(step.played, found.roll, typed_faces(len(found.roll.faces)))
    return preview_or_refusal(visit, {"do": "amend", "entry": step.number, "with": entry})


@blueprint.post("/what-if")
@game_route("read")
def preview(visit: Visit) -> ResponseReturnValue:
    """A preview again: with the dice that it lacked, with an override, or with the play in its way struck."""
    correction = posted_correction()
    if "face" in request.form and (missing := fitted_correction(visit.battle, correction).missing):
        faces = [*missing.kept, *typed_faces(missing.dice - len(missing.kept))]
        correction["with"] = with_faces(correction["with"], missing.field, faces)
    if request.form.get("anyway") and "with" in correction:
        correction["with"]["override"] = typed_text("override") or NO_REASON_GIVEN
    return preview_or_refusal(visit, correction, clearing=number_in(request.form.get("clearing")))


@blueprint.post("/corrections")
@game_route("write")
def make(visit: Visit) -> ResponseReturnValue:
    correction, contest = posted_correction(), number_in(request.form.get("contest"))
    clearing, why = number_in(request.form.get("clearing")), typed_text("why")
    entry: Json = correction
    if contest is not None:
        entry = {"do": "settle", "contest": contest, "outcome": "corrected", "correction": correction}
    entries = [*([] if clearing is None else [strike_onward(clearing)]), entry | ({"reason": why} if why else {})]
    seen = seen_version(request.form)
    if correction["do"] == "revise" and changes_since(visit.battle, seen, ("rename", "tell")).latest:
        # A new name overtakes no other form, but this set-up would undo it.
        seen = -1
    try:
        accepted = visit.submit_all(entries, seen=seen, key=request_key(request.form))
    except Refused as refused:
        if refused.code == "forbidden":
            raise
        warning = Refused("overtaken", _MOVED_ON) if refused.code == "overtaken" else refused
        return preview_or_refusal(visit, correction, clearing=clearing, warning=warning)
    flash(brief(describe_entry(accepted.battle, accepted.number)), "success")
    if contest is not None:
        return redirect(url_for("contests.page", game=visit.id, number=contest), 303)
    return redirect(url_for("audit.entry", game=visit.id, number=accepted.number), 303)


def _entry_in(visit: Visit, correction: Json) -> Json:
    """The entry of an amendment or insertion, once the referee has found it well formed."""
    if "with" not in correction:
        raise Refused("invalid_entry", "Only an amendment or an insertion has an entry to change.")
    read_play_entry(ruleset_of(visit.battle.setup), correction["with"])
    return dict(correction["with"])
