"""The list of warbands, and a warband's own page."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.journal.catalogue import searchable
from batrep.domain.listing import BroughtBack, PutAway
from batrep.domain.refusal import Refused
from batrep.domain.warbands.warband import name_it
from batrep.reports.rule_words import describe_rule
from batrep.webapp.access import host_route
from batrep.webapp.context import journal
from batrep.webapp.example_warbands import add_example_warbands
from batrep.webapp.warband_views import one_page, stat_lines

blueprint = Blueprint("warbands", __name__, url_prefix="/warbands")
blueprint.add_app_template_filter(describe_rule, "rule_in_words")
blueprint.add_app_template_filter(stat_lines)


@blueprint.get("")
@host_route()
def index() -> ResponseReturnValue:
    return _index()


@blueprint.post("")
@host_route()
def create() -> ResponseReturnValue:
    form = request.form
    try:
        warband = journal().warbands.create(form.get("name", ""), player=form.get("player"), once=form.get("once"))
    except Refused as refused:
        return _index(refused), 422
    return redirect(url_for("members.new", warband=warband), 303)


@blueprint.post("/examples")
@host_route()
def add_examples() -> ResponseReturnValue:
    for warband in add_example_warbands(journal()):
        _set_put_away(warband, False)
    flash("The two example warbands are here. Change them as you like.", "success")
    return redirect(url_for(".index"), 303)


@blueprint.get("/<warband>")
@host_route()
def page(warband: str) -> ResponseReturnValue:
    return _page(warband)


@blueprint.post("/<warband>")
@host_route()
def rename(warband: str) -> ResponseReturnValue:
    try:
        named = name_it(request.form.get("name", ""), request.form.get("player"))
    except Refused as refused:
        return _page(warband, refused), 422
    journal().warbands.change(warband, lambda now: [named] * ((now.name, now.player) != (named.name, named.player)))
    flash("Saved.", "success")
    return redirect(url_for(".page", warband=warband), 303)


@blueprint.post("/<warband>/put-away")
@host_route()
def put_away(warband: str) -> ResponseReturnValue:
    _set_put_away(warband, "back" not in request.form)
    return redirect(url_for(".page", warband=warband), 303)


def _set_put_away(warband: str, away: bool) -> None:
    journal().warbands.change(warband, lambda now: [PutAway() if away else BroughtBack()] * (now.put_away != away))


def _index(refused: Refused | None = None) -> str:
    warbands, away, search = journal().warbands, "put_away" in request.args, request.args.get("q", "")
    names = warbands.names(put_away=away)
    words = searchable(search[:200]).split()
    shown, number, pages = one_page([key for key in names if all(w in searchable(names[key]) for w in words)], 12)
    return render_template(
        "web/warbands/index.html",
        cards=[(key, warbands.get(key), journal().careers.of(key).results) for key in shown],
        away=away,
        any_away=away or bool(warbands.names(put_away=True)),
        search=search,
        searchable=len(names) > 12,
        page=number,
        pages=pages,
        refused=refused,
    )


def _page(key: str, refused: Refused | None = None) -> str:
    return render_template("web/warbands/page.html", key=key, warband=journal().warbands.get(key), refused=refused)
