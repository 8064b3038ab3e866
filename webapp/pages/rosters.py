"""Rosters in from a spreadsheet, with a preview, and out again."""

import base64
import io

from flask import Blueprint, abort, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.refusal import Refused, counted
from batrep.domain.rulesets import latest_rulesets
from batrep.domain.warbands.members import id_for, stat_headings
from batrep.domain.warbands.warband import merge_figures, namesakes
from batrep.webapp.access import host_route
from batrep.webapp.context import journal
from batrep.webapp.rosters import ROSTER_BYTES, Roster, name_from_file, read_roster, roster_csv

blueprint = Blueprint("rosters", __name__, url_prefix="/warbands")


@blueprint.route("/import", methods=["GET", "POST"], defaults={"warband": None})
@blueprint.route("/<warband>/import", methods=["GET", "POST"])
@host_route(max_bytes=4 * ROSTER_BYTES)
def page(warband: str | None) -> ResponseReturnValue:
    """Makes a new warband, or adds to the one in the address."""
    into = journal().warbands.get(warband) if warband else None
    roster, refused, (content, filename) = None, None, _file()
    if request.method == "POST":
        try:
            source = content or request.form.get("text", "").encode(errors="replace")
            if not source.strip():
                raise Refused("invalid_roster", "Paste the roster’s cells, or choose its file.")
            roster = read_roster(source, request.form.get("ruleset"))
            if "confirm" in request.form:
                return _store(roster, warband)
        except Refused as error:
            refused = error
    members = roster.members if roster else []
    html = render_template(
        "web/warbands/import.html",
        key=warband,
        warband=into,
        roster=roster,
        members=members,
        stats=[
            (each, headings) for each in latest_rulesets().values() if (headings := stat_headings(members, each.name))
        ],
        changed=[*filter(None, namesakes(into, (member.name for member in members)))] if into else [],
        name=request.form.get("name") or (roster and roster.title) or (name_from_file(filename) if content else ""),
        kept=base64.b64encode(content).decode() if len(content) <= ROSTER_BYTES else "",
        filename=filename,
        rulesets=latest_rulesets().values(),
        refused=refused,
    )
    return html, 422 if refused else 200


@blueprint.get("/<warband>/roster.csv")
@host_route()
def export(warband: str) -> ResponseReturnValue:
    found = journal().warbands.get(warband)
    name = f"{id_for(found.name, (), 'warband')}.csv"
    return send_file(io.BytesIO(roster_csv(found.figures)), "text/csv", as_attachment=True, download_name=name)


def _file() -> tuple[bytes, str]:
    """A file that was just chosen or, unless cells have been pasted since, the one that the page was keeping."""
    file = request.files.get("file")
    if file and file.filename:
        return file.stream.read(ROSTER_BYTES + 1), file.filename[:200]
    if request.form.get("text", "").strip():
        return b"", ""
    try:
        return base64.b64decode(request.form.get("kept", "")), request.form.get("filename", "")[:200]
    except ValueError:
        abort(400, "The file did not arrive whole. Choose it again.")


def _store(roster: Roster, warband: str | None) -> ResponseReturnValue:
    warbands = journal().warbands
    if warband:
        warbands.change(warband, lambda now: merge_figures(now, roster.figures))
    else:
        warband = warbands.create(request.form.get("name", ""), roster.figures, once=request.form.get("once"))
    flash(f"Imported {counted(len(roster.figures), 'figure')}.", "success")
    return redirect(url_for("warbands.page", warband=warband), 303)
