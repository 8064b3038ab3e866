"""A game's report as files to take away: downloads, a copy to paste into a blog, its pictures and its cards."""

import io

from flask import Blueprint, Response, abort, render_template, send_file
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from batrep.domain.slugs import slug_of
from batrep.reports import cards
from batrep.reports.formats import WRITERS, Report
from batrep.reports.posts.bundle import zipped
from batrep.reports.posts.html import PastedHtml
from batrep.reports.posts.outline import outline
from batrep.webapp.access import Visit, game_route
from batrep.webapp.pictures import picture, report_of

blueprint = Blueprint("exports", __name__, url_prefix="/games/<game>")


@blueprint.get("/exports/report.<any(html, md, bbcode, zip):ending>")
@game_route("read")
def download(visit: Visit, ending: str) -> ResponseReturnValue:
    writer = WRITERS[f".{ending}"]
    return _file(visit, f".{ending}", writer(report_of(visit)), writer.media_type)


@blueprint.get("/exports/pictures.zip")
@game_route("read")
def pictures(visit: Visit) -> ResponseReturnValue:
    found = outline(report_of(visit).document).pictures
    return _file(visit, "-pictures.zip", zipped((each.file, each.content()) for each in found))


@blueprint.get("/exports/cards.zip")
@game_route("read")
def all_cards(visit: Visit) -> ResponseReturnValue:
    report = report_of(visit)
    rounds = ((f"round-{number:02}.png", cards.round_png(report, number)) for number in cards.rounds(report.document))
    return _file(visit, "-cards.zip", zipped([("game.png", cards.write(report)), *rounds]))


@blueprint.get("/exports/blog")
@game_route("read")
def for_a_blog(visit: Visit) -> ResponseReturnValue:
    post = outline(report_of(visit).document)
    body = Markup(PastedHtml(lambda picture: None).body(post.parts))
    return render_template("web/publishing/copy.html", post=post, body=body)


@blueprint.get("/exports/forum")
@game_route("read")
def for_a_forum(visit: Visit) -> ResponseReturnValue:
    report = report_of(visit)
    bbcode = WRITERS[".bbcode"](report).decode()
    return render_template("web/publishing/forum.html", post=outline(report.document), bbcode=bbcode)


@blueprint.get("/pictures/<name>")
@game_route("public")
def one_picture(visit: Visit, name: str) -> ResponseReturnValue:
    def draw(report: Report) -> bytes:
        found = next((each for each in outline(report.document).pictures if each.name == name), None)
        return found.content() if found else abort(404, "The report has no such picture.")

    return picture(visit, f"pictures/{name}", draw)


@blueprint.get("/cards/game.png")
@game_route("public")
def card(visit: Visit) -> ResponseReturnValue:
    return picture(visit, "game.png", cards.write)


@blueprint.get("/cards/round-<int:number>.png")
@game_route("public")
def round_card(visit: Visit, number: int) -> ResponseReturnValue:
    def draw(report: Report) -> bytes:
        if number not in cards.rounds(report.document):
            abort(404, "The report has no such round.")
        return cards.round_png(report, number)

    return picture(visit, f"round-{number}.png", draw)


def _file(visit: Visit, ending: str, content: bytes, media_type: str = "application/zip") -> Response:
    name = slug_of(visit.battle.setup) + ending
    return send_file(io.BytesIO(content), media_type, as_attachment=True, download_name=name)
