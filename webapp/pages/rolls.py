"""A page for each roll."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from batrep.reports.describe_play import describe_facts
from batrep.reports.rolls import action_chances, special_rules, wound_chances
from batrep.webapp.access import Visit, game_route
from batrep.webapp.audit_view import audit_of, known_roll, table_around
from batrep.webapp.rerolls import UNJUDGED

blueprint = Blueprint("rolls", __name__, url_prefix="/games/<game>/rolls")


@blueprint.get("/<roll>")
@game_route("public")
def page(visit: Visit, roll: str) -> ResponseReturnValue:
    battle, audit, found = visit.battle, audit_of(visit), known_roll(visit, roll)
    return render_template(
        "web/audit/roll.html",
        audit=audit,
        found=found,
        row=audit.row(found.number),
        entered=battle.entries[found.entered_in],
        did=describe_facts(found.facts, battle.setup),
        judged=battle.ruled[found.number].played["do"] not in UNJUDGED,
        rules=special_rules(found.facts, battle.setup),
        actions=action_chances(found, battle.setup),
        wounds=wound_chances(found.attack),
        around=table_around(battle, found.number),
    )
