"""The list of games, and the ways in and out of it."""

import hashlib

from flask import Blueprint, Response, flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain import limits
from batrep.domain.game_file import game_file_of, game_file_text
from batrep.domain.journal import StoreFailure
from batrep.domain.journal.catalogue import summary
from batrep.domain.listing import BroughtBack, PutAway
from batrep.domain.refusal import Refused
from batrep.domain.setup_rules import warnings_for
from batrep.domain.slugs import slug_of
from batrep.reports.dates import long_date
from batrep.webapp.access import Visit, game_route, host_route, open_route
from batrep.webapp.callers import HOST_HOLDER, caller, remembered_games
from batrep.webapp.context import journal
from batrep.webapp.errors import status_of
from batrep.webapp.examples import add_examples
from batrep.webapp.forms.sending import brief, refusal_of, request_key

blueprint = Blueprint("games", __name__)
blueprint.add_app_template_filter(long_date)


@blueprint.get("/")
@open_route
def index() -> ResponseReturnValue:
    g.host = caller() == HOST_HOLDER
    if not g.host:
        games = [summary(game, battle) for game in remembered_games() if (battle := journal().readable_game(game))]
        games.sort(key=lambda game: str(game["played_on"]), reverse=True)
        return render_template("web/games/index.html" if games else "web/games/welcome.html", games=games)
    search, put_away = request.args.get("q", "").strip()[:200], request.args.get("show") == "put-away"
    before, catalogue = request.args.get("before", type=int), journal().catalogue
    page = catalogue.page(search=search, before=before, put_away=put_away)
    return render_template(
        "web/games/index.html",
        games=page.games,
        older=page.next,
        before=before,
        search=search,
        put_away=put_away,
        any_put_away=put_away or bool(catalogue.page(put_away=True, size=1).games),
    )


@blueprint.post("/games/examples")
@host_route()
def examples() -> ResponseReturnValue:
    add_examples(journal())
    return redirect(url_for(".index"), 303)


@blueprint.post("/games/<game>/<any('put-away', 'bring-back'):move>")
@game_route("host")
def shelve(visit: Visit, move: str) -> ResponseReturnValue:
    away = move == "put-away"
    event = PutAway() if away else BroughtBack()
    journal().listings.change(visit.id, lambda listing: [] if listing.put_away == away else [event])
    outcome = "has been put away. Nothing is deleted, and its links still work" if away else "is back in the list"
    flash(brief(f"“{visit.battle.setup.shown_title[:80]}” {outcome}."), "success")
    return redirect(url_for(".index"), 303)


@blueprint.get("/games/<game>/game.json")
@game_route("read")
def game_file(visit: Visit) -> ResponseReturnValue:
    disposition = {"Content-Disposition": f'attachment; filename="{slug_of(visit.battle.setup)}.game.json"'}
    return Response(game_file_text(game_file_of(visit.battle)), mimetype="application/json", headers=disposition)


@blueprint.get("/games/upload")
@host_route()
def upload_page() -> ResponseReturnValue:
    return render_template("web/games/upload.html")


@blueprint.post("/games/upload")
@host_route(max_bytes=limits.ARCHIVE_BYTES + limits.MEGABYTE)
def upload() -> ResponseReturnValue:
    file = request.files.get("file")
    try:
        if not file:
            raise Refused("invalid_setup", "Choose a game file or an archive first.")
        content = file.read()
        game = journal().games.import_file(content, once=request_key(request.form, hashlib.sha256(content).hexdigest()))
    except (Refused, StoreFailure) as failure:
        refused = refusal_of(failure)
        return render_template("web/games/upload.html", refused=refused, name=file and file.filename), status_of(
            refused
        )
    battle = journal().games.get(game)
    flash(brief(f"“{battle.setup.shown_title[:80]}” has been added."), "success")
    for warning in warnings_for(battle.setup):
        flash(warning, "warning")
    return redirect(url_for("play.page", game=game), 303)
