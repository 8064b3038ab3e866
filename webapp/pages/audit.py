"""The audit: every entry of a game, as a list, a spreadsheet and a page each."""

import json

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue

from batrep.domain.slugs import slug_of
from batrep.reports.audit import GROUPS, Selection
from batrep.reports.audit_csv import audit_csv
from batrep.reports.history import history_of
from batrep.reports.rolls import attack_in
from batrep.webapp.access import Visit, game_route
from batrep.webapp.audit_view import WORDS, audit_of, known_entry, number_in, paged, table_around
from batrep.webapp.forms.options import distinct_names
from batrep.webapp.record_notices import record_notices

blueprint = Blueprint("audit", __name__, url_prefix="/games/<game>")
blueprint.record_once(lambda setup: setup.app.jinja_env.globals.update(audit_words=WORDS))
blueprint.add_app_template_global(record_notices)

_A_PAGE = 50


@blueprint.get("/audit")
@game_route("public")
def page(visit: Visit) -> ResponseReturnValue:
    audit, wanted = audit_of(visit), _selection()
    numbers = audit.select(wanted)[::-1]
    pages = paged(len(numbers), _A_PAGE)
    return render_template(
        "web/audit/page.html",
        audit=audit,
        wanted=wanted,
        rows=[audit.row(number) for number in numbers[pages.part]],
        figures=distinct_names(visit.battle.setup),
        found=len(numbers),
        pages=pages,
        groups=[(key, label, len(audit.select(wanted._replace(show=key)))) for key, label in GROUPS.items()],
    )


@blueprint.get("/audit.csv")
@game_route("public")
def spreadsheet(visit: Visit) -> ResponseReturnValue:
    audit = audit_of(visit)
    disposition = {"Content-Disposition": f'attachment; filename="{slug_of(visit.battle.setup)}-audit.csv"'}
    return Response(audit_csv(audit, audit.select(_selection())), mimetype="text/csv", headers=disposition)


@blueprint.get("/entries/<int:number>")
@game_route("public")
def entry(visit: Visit, number: int) -> ResponseReturnValue:
    battle, audit = visit.battle, audit_of(visit)
    row, changes = audit.row(known_entry(battle, number)), audit.changes_made(number)
    step, pages = history_of(battle).steps.get(number), paged(len(changes), _A_PAGE)
    return render_template(
        "web/audit/entry.html",
        audit=audit,
        row=row,
        step=step,
        attack=step and attack_in(step.facts),
        changes=[audit.difference(change) for change in changes[pages.part]],
        pages=pages,
        around=table_around(battle, number),
        submitted=None if visit.public else json.dumps(row.logged.submitted, indent=2, ensure_ascii=False),
    )


def _selection() -> Selection:
    side, figure, kind, show = (request.args.get(name) or None for name in ("side", "figure", "kind", "show"))
    return Selection(side, figure, number_in(request.args.get("round")), kind, show if show in GROUPS else None)
