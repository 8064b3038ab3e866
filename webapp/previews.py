"""Shows what a correction would do. Nothing here stores an entry or rolls a die."""

import json

from flask import render_template, request

from batrep.domain.battle import Battle
from batrep.domain.corrections import cited_entries
from batrep.domain.disputes import outcomes_open_to
from batrep.domain.events import DiceRolled, RuleBroken
from batrep.domain.fields import Json, plain, validated
from batrep.domain.play import kind_of
from batrep.domain.record import Contested
from batrep.domain.record_entries import CORRECTIONS
from batrep.domain.refitting import Fitted, fitted
from batrep.domain.refusal import Refused
from batrep.domain.text_files import parsed_json
from batrep.reports.consequences import consequences
from batrep.reports.history import history_of
from batrep.webapp.access import Visit
from batrep.webapp.audit_view import number_in, standing_step
from batrep.webapp.errors import status_of


def preview_page(visit: Visit, correction: Json, *, clearing: int | None = None, warning: Refused | None = None) -> str:
    """Raises `Refused` for a correction that is at fault in itself, so that its own form can say so."""
    battle = visit.battle
    entry, missing, spare = fitted_correction(battle, correction)
    if "with" in correction:
        correction = {**correction, "with": entry}
    shared = _context(visit, correction)
    if missing:
        return render_template("web/audit/missing_dice.html", missing=missing, **shared)
    outcome = consequences(battle, correction, clearing)
    # Another blueprint's form is brought back by sending its own fields to it again.
    fields = list(request.form.items(multi=True)) if request.blueprint not in ("corrections", "contests") else []
    return render_template(
        "web/audit/preview.html",
        outcome=outcome,
        spare=spare,
        clearing=clearing,
        warning=warning,
        fields=fields,
        **shared,
    )


def preview_or_refusal(
    visit: Visit, correction: Json, *, clearing: int | None = None, warning: Refused | None = None
) -> tuple[str, int]:
    try:
        return preview_page(visit, correction, clearing=clearing, warning=warning), status_of(
            warning
        ) if warning else 200
    except Refused as refused:
        return render_template("web/audit/refused.html", refused=refused, **_context(visit, correction)), 422


def posted_correction() -> Json:
    """The correction that a preview carries from one step to the next."""
    raw = parsed_json(request.form.get("correction", "").encode(), "invalid_entry", "The correction")
    correction: Json = plain(raw, "invalid_entry")
    if kind_of(correction) not in CORRECTIONS:
        raise Refused("invalid_entry", f"A correction is one of: {', '.join(CORRECTIONS)}.")
    validated(CORRECTIONS[correction["do"]], correction, "invalid_entry")
    return correction


def fitted_correction(battle: Battle, correction: Json) -> Fitted:
    if "with" not in correction:
        return Fitted({}, None, {})
    draft, step = correction["with"], standing_step(battle, correction.get("entry") or correction.get("before", 0))
    miscounted = any(broken.code == "wrong_dice_count" for broken in step.all(RuleBroken))
    # A new override says that the dice were rolled just so, whatever the rules wanted.
    if draft.get("override") is not None and (miscounted or draft["override"] != step.played.get("override")):
        return Fitted(draft, None, {})
    return fitted(step.before, draft)


def may_correct(visit: Visit, contested: Contested) -> bool:
    return (
        visit.may_write and not contested.settled and "corrected" in outcomes_open_to(visit.by, contested.raised.side)
    )


def _context(visit: Visit, correction: Json) -> Json:
    target, asked = correction.get("entry", correction.get("before")), number_in(request.values.get("contest"))
    contests = [each for each in visit.battle.record.open_contests if may_correct(visit, each)]
    fitting = [each for each in contests if each.number == asked] or [c for c in contests if c.raised.entry == target]
    cited = map(history_of(visit.battle).steps.get, cited_entries(correction.get("from")))
    return {
        "correction": correction,
        "carried": json.dumps(correction),
        "target": target,
        "cited": [roll for step in cited if step for roll in step.all(DiceRolled)],
        "contest": fitting[0] if fitting else None,
        # A mistyped stat may be the cause of any contest, but that is for the player to say.
        "other_contest": contests[0] if contests and correction["do"] == "revise" else None,
    }
