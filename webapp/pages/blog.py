"""The public blog: its index, its feed and its posts. Whoever asks, a post is the version that was published."""

from uuid import UUID

from flask import Blueprint, Response, abort, g, render_template, request
from flask.typing import ResponseReturnValue

from batrep.reports import cards
from batrep.reports.dates import long_date
from batrep.reports.posts.outline import printable
from batrep.webapp.access import Visit, open_route, published_visit
from batrep.webapp.callers import HOST_HOLDER, caller
from batrep.webapp.context import full_url, journal
from batrep.webapp.pictures import picture
from batrep.webapp.report_view import article

blueprint = Blueprint("blog", __name__, url_prefix="/blog")
_IN_THE_FEED = 20


@blueprint.context_processor
def _about_the_blog() -> dict[str, object]:
    return {"blog_name": journal().blog.name, "full_url": full_url, "day": long_date}


@blueprint.get("", strict_slashes=False)
@open_route
def index() -> ResponseReturnValue:
    g.host = caller() == HOST_HOLDER
    found = journal().blog.page(before=request.args.get("before", ""), after=request.args.get("after", ""))
    return render_template("web/blog/index.html", page=found)


@blueprint.get("/feed.atom")
@open_route
def feed() -> ResponseReturnValue:
    found = journal().blog.page(before=request.args.get("before", ""), size=_IN_THE_FEED)
    xml = render_template("web/blog/feed.xml", page=found, urn=_urn)
    response = Response(printable(xml), mimetype="application/atom+xml")
    response.add_etag()
    return response.make_conditional(request)


@blueprint.get("/<slug>")
@open_route
def post(slug: str) -> ResponseReturnValue:
    g.host = caller() == HOST_HOLDER
    return render_template("web/blog/post.html", post=_visit(slug), slug=slug, article=article)


@blueprint.get("/<slug>/preview.png")
@open_route
def preview(slug: str) -> ResponseReturnValue:
    return picture(_visit(slug), "preview.png", cards.wide_card)


@blueprint.get("/<slug>/thumbnail.jpg")
@open_route
def thumbnail(slug: str) -> ResponseReturnValue:
    return picture(_visit(slug), "thumbnail.jpg", cards.thumbnail)


def _visit(slug: str) -> Visit:
    game = journal().blog.game_at(slug)
    if game is None or not (listing := journal().listings.get(game)).published:
        abort(404, "There is no such post.")
    return published_visit(game, listing)


def _urn(name: str) -> str:
    """Feed readers know a post by this, so it outlasts a change of the installation's address."""
    return UUID(bytes=journal().vault.derive("feed id", name)[:16], version=4).urn
