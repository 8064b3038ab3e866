"""Starting a game."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.journal import StoreFailure
from batrep.domain.refusal import Refused
from batrep.domain.rulesets import latest_rulesets
from batrep.domain.setup_rules import warnings_for
from batrep.webapp import warband_sides
from batrep.webapp.access import host_route
from batrep.webapp.errors import status_of
from batrep.webapp.forms import new_setup
from batrep.webapp.forms.sending import form_key, offer_to_resend, refusal_of, request_key
from batrep.webapp.forms.setup_drawing import SetupForm
from batrep.webapp.forms.setup_fields import rows
from batrep.webapp.forms.setup_reading import checked
from batrep.webapp.forms.typed import Values

blueprint = Blueprint("new_game", __name__)
blueprint.register_error_handler(StoreFailure, offer_to_resend)


@blueprint.get("/games/new")
@host_route()
def page() -> ResponseReturnValue:
    values = new_setup.blank_form(new_setup.chosen_ruleset(request.args.get("ruleset")))
    for side, warband in zip(rows(values, "game", "side"), request.args.getlist("warband"), strict=False):
        values[f"{side}.pick"] = warband
    new_setup.bring_warbands(values)
    return _drawn(values)


@blueprint.post("/games/new")
@host_route()
def send() -> ResponseReturnValue:
    values = request.form.copy()
    new_setup.bring_warbands(values)
    reader = new_setup.reader_for(values)
    try:
        if button := values.get("button"):
            return _drawn(values, next_field=new_setup.press(values, button))
        raw = new_setup.new_setup(reader)
        warnings = warnings_for(checked(raw)) + reader.warnings
        game = warband_sides.create_game(raw, once=request_key(request.form))
    except (Refused, StoreFailure) as failure:
        refused = reader.explained(refusal_of(failure))
        return _drawn(values, refused), status_of(refused)
    for warning in warnings:
        flash(warning, "warning")
    attacks_alone = new_setup.way_of_logging(values) == "attacks"
    return redirect(url_for("play.page", game=game, mode="attacks" if attacks_alone else None), 303)


def _drawn(values: Values, refused: Refused | None = None, next_field: str | None = None) -> str:
    return render_template(
        "web/setup/new.html",
        form=SetupForm(values, new_setup.chosen_ruleset(values.get("ruleset")), refused, next_field),
        key=values.get("key") or form_key(),
        rulesets=latest_rulesets().values(),
        warbands=[(key, each.name) for key, each in warband_sides.pickable().items()],
        warnings=[] if refused else new_setup.warnings_so_far(values),
    )
