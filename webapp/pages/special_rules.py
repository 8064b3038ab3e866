"""The special rules of a warband's figure."""

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.refusal import Refused
from batrep.domain.rulesets import latest_rulesets
from batrep.domain.warbands.warband import change_figure
from batrep.webapp.access import host_route
from batrep.webapp.context import journal
from batrep.webapp.rule_form import changed_rules, library, rules_page

blueprint = Blueprint("special_rules", __name__)


@blueprint.route("/warbands/<warband>/figures/<member>/rules", methods=["GET", "POST"])
@host_route()
def page(warband: str, member: str) -> ResponseReturnValue:
    found = journal().warbands.get(warband)
    figure, on_offer, refused = found.member(member), library(), None
    if request.method == "POST":
        try:
            journal().warbands.change(
                warband,
                lambda now: change_figure(now, member, {"rules": changed_rules(now.member(member).rules, on_offer)}),
            )
        except Refused as error:
            refused = error
        else:
            flash("Saved. Games that have already been set up keep the rules that they had.", "success")
            return redirect(url_for(".page", warband=warband, member=member), 303)
    rulesets = [ruleset for name, ruleset in latest_rulesets().items() if name in figure.stats or not figure.stats]
    back = (found.name, url_for("warbands.page", warband=warband))
    return rules_page(figure.rules, on_offer, rulesets, refused, name=figure.name, back=back)
