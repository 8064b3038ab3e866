"""A game's report, as a page and as a PDF."""

from collections.abc import Sequence
from functools import partial
from typing import TypeVar, get_args

from flask import Blueprint, Response, current_app, make_response, render_template, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from batrep.domain.refusal import Refused
from batrep.domain.slugs import slug_of
from batrep.reports.document import compose
from batrep.reports.formats import LENGTHS, Paper, Report
from batrep.reports.html import templates
from batrep.reports.pdf import print_job
from batrep.reports.pdf_worker import PdfWorker
from batrep.webapp.access import Visit, game_route, open_route
from batrep.webapp.context import journal
from batrep.webapp.errors import problem
from batrep.webapp.pdf_cache import PdfCache
from batrep.webapp.report_view import article, edits_to_review, held_photos, links_for_file

Choice = TypeVar("Choice", bound=str)
blueprint = Blueprint("report", __name__)


@blueprint.record_once
def _set_up(state: BlueprintSetupState) -> None:
    state.app.extensions["batrep.pdfs"] = PdfCache(), PdfWorker()


@blueprint.get("/games/<game>/report")
@game_route("public")
def page(visit: Visit) -> ResponseReturnValue:
    length = _chosen("length", list(LENGTHS))
    to_review = edits_to_review(visit, length) if visit.may_write else 0
    return render_template("web/report/page.html", article=article, length=length, lengths=LENGTHS, to_review=to_review)


@blueprint.get("/games/<game>/report.pdf")
@game_route("public")
def pdf(visit: Visit) -> ResponseReturnValue:
    battle, held, links = visit.battle, held_photos(visit), links_for_file(visit)
    length = _chosen("length", list(LENGTHS)) or battle.record.telling.length
    paper: Paper = _chosen("paper", get_args(Paper)) or "a4"
    appendix = _chosen("appendix", ("0", "1")) == "1"
    photo = partial(journal().photos.get, visit.id)
    cache, worker = current_app.extensions["batrep.pdfs"]

    def make() -> bytes:
        document = compose(battle, photo, links, length=length, held=held)
        return bytes(worker.render(print_job(Report(document, battle, length, paper, appendix))))

    content = cache.get((battle.head, held, links, length, paper, appendix), make)
    if content is None:
        return _not_yet()
    disposition = f'inline; filename="{slug_of(battle.setup)}.pdf"'
    return Response(content, mimetype="application/pdf", headers={"Content-Disposition": disposition})


@blueprint.get("/report.css")
@open_route
def stylesheet() -> ResponseReturnValue:
    """The article's styles, which the self-contained file shares."""
    sheet = templates().get_template("report/article.css")
    response = Response(sheet.render(font_url=lambda name: url_for("fonts", filename=f"{name}.woff2")))
    response.mimetype = "text/css"
    response.add_etag()
    return response.make_conditional(request)


def _chosen(name: str, choices: Sequence[Choice]) -> Choice | None:
    given = request.args.get(name, "").lower()
    if given and given not in choices:
        raise Refused("bad_request", f"“{name}” must be one of: {', '.join(choices)}.", place=name)
    return next((choice for choice in choices if choice == given), None)


def _not_yet() -> Response:
    if request.accept_mimetypes.best == "application/json":
        return problem(503, "not_ready", "The PDF is still being made. Ask again in a few seconds.")
    return make_response(render_template("web/report/waiting.html"), 503, {"Retry-After": "3", "Refresh": "3"})
