"""Logging with plain forms, which need no JavaScript."""

from dataclasses import replace

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.journal import StoreFailure
from batrep.domain.refusal import Refused
from batrep.reports.describe import describe_entry
from batrep.webapp.access import Visit, game_route
from batrep.webapp.context import journal
from batrep.webapp.errors import status_of
from batrep.webapp.forms import entry_form, fields_of, offer, read_entry, typed, wording
from batrep.webapp.forms.sending import (
    brief,
    changes_since,
    form_key,
    offer_to_resend,
    refusal_of,
    request_key,
    seen_version,
)

blueprint = Blueprint("entry_forms", __name__)
blueprint.register_error_handler(StoreFailure, offer_to_resend)
blueprint.add_app_template_global(offer.offer, "forms_on_offer")
blueprint.add_app_template_global(form_key)
blueprint.add_app_template_global(wording.whose_turn)
blueprint.add_app_template_global(describe_entry, "entry_in_words")


@blueprint.get("/games/<game>/log/<do>")
@game_route("write")
def page(visit: Visit, do: str) -> ResponseReturnValue:
    state = visit.battle.state
    return render_template("web/forms/page.html", form=entry_form(state, fields_of(state, {"do": do})))


@blueprint.post("/games/<game>/log/<do>")
@game_route("write")
def send(visit: Visit, do: str) -> ResponseReturnValue:
    values = request.form.copy()
    values["do"] = do
    try:
        accepted = visit.submit_all(
            lambda battle: [read_entry(battle.state, values)],
            seen=None if do == "note" else seen_version(values),
            key=request_key(values),
        )
    except (Refused, StoreFailure) as failure:
        return _again(visit, values, refusal_of(failure))
    told = describe_entry(accepted.battle, accepted.number)
    flash(brief(f"Already logged: {told}" if accepted.repeat else told), "info" if accepted.repeat else "success")
    return redirect(url_for("play.page", game=visit.id), 303)


@blueprint.post("/games/<game>/log/undo", defaults={"button": "undo"})
@blueprint.post("/games/<game>/log/redo", defaults={"button": "redo"})
@game_route("write")
def undo_or_redo(visit: Visit, button: str) -> ResponseReturnValue:
    try:
        number = typed.whole(typed.text(request.form, "entry"), "entry")
        correction = {"do": "strike" if button == "undo" else "restore", "entry": number}
        accepted = visit.submit(correction, seen=seen_version(request.form), key=request_key(request.form))
        flash(
            brief(f"{'Undone' if button == 'undo' else 'Redone'}: {describe_entry(accepted.battle, number)}"), "success"
        )
    except Refused as refused:
        moved_on = f"The game had moved on, so there was no {button}. Here is where it stands."
        flash(moved_on if refused.code == "overtaken" else brief(refused.message), "refusal")
    return redirect(url_for("play.page", game=visit.id), 303)


def _again(visit: Visit, values: typed.Values, refused: Refused) -> ResponseReturnValue:
    """The form as it was sent, with the reason why nothing was logged."""
    overtaken = refused.code == "overtaken"
    battle = journal().games.get(visit.id) if overtaken else visit.battle
    page = render_template(
        "web/forms/page.html",
        visit=replace(visit, battle=battle),
        form=entry_form(battle.state, values, refused),
        changes=changes_since(battle, seen_version(values)) if overtaken else None,
        # Whether a failing store took the entry is unknown, so it is sent again as the very same request.
        resend=refused.code == "store_unavailable",
    )
    return page, status_of(refused)
