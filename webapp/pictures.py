"""Serves the cards and maps that are drawn from a report, and keeps the latest so that each is drawn once."""

from collections.abc import Callable, Hashable

from flask import Response, request

from batrep.reports.formats import Report
from batrep.webapp.access import Visit
from batrep.webapp.context import journal
from batrep.webapp.recent import Recent
from batrep.webapp.report_view import document_for_file, held_photos, links_for_file

_reports: Recent[Report] = Recent(4)
_pictures: Recent[bytes] = Recent(60)


def report_of(visit: Visit) -> Report:
    """A page asks for its pictures all at once, and they share one document."""
    key = (journal(), *_key(visit), links_for_file(visit))
    return _reports.get(key, lambda: Report(document_for_file(visit), visit.battle))


def picture(visit: Visit, name: str, draw: Callable[[Report], bytes]) -> Response:
    """Browsers ask again each time, so a game that is taken back is gone from them too."""
    content = _pictures.get((*_key(visit), name), lambda: draw(report_of(visit)))
    response = Response(content, mimetype="image/png" if name.endswith(".png") else "image/jpeg")
    response.add_etag()
    response.make_conditional(request)
    return response


def _key(visit: Visit) -> tuple[Hashable, ...]:
    return visit.id, visit.battle.head, held_photos(visit)
