"""The links at the top of every page."""

from flask import current_app, g, request, url_for

from batrep.domain.fields import Json
from batrep.webapp.access import Need, Visit

# Label, endpoint, who sees it, and the blueprints whose pages stand under it.
GAME_TABS: tuple[tuple[str, str, Need, tuple[str, ...]], ...] = (
    ("Play", "play.page", "read", ("play", "entry_forms", "sheet", "rules")),
    ("Report", "report.page", "public", ("report", "editor", "publishing", "wordpress", "exports")),
    ("Replay", "replay.page", "public", ("replay",)),
    ("Audit", "audit.page", "public", ("audit", "rolls", "corrections", "contests", "luck", "proof")),
    ("Photos", "photos.page", "read", ("photos",)),
    ("Share", "share.page", "read", ("share",)),
    ("Set-up", "game_setup.page", "write", ("game_setup", "deployment")),
)
SITE_TABS = (
    ("Games", "games.index", False),
    ("Warbands", "warbands.index", True),
    ("Blog", "blog.index", False),
)


def navigation() -> Json:
    built = current_app.view_functions
    links: Json = {
        "site_links": [
            (label, url_for(endpoint), request.endpoint == endpoint)
            for label, endpoint, for_host in SITE_TABS
            if endpoint in built and (g.get("host") or not for_host)
        ]
    }
    visit: Visit | None = g.get("visit")
    if visit:
        allowed = {"public": True, "read": not visit.public, "write": visit.may_write, "host": visit.host}
        links["visit"] = visit
        links["game_title"] = visit.battle.setup.shown_title
        links["game_links"] = [
            (label, url_for(endpoint, game=visit.id), request.blueprint in blueprints)
            for label, endpoint, need, blueprints in GAME_TABS
            if endpoint in built and allowed[need]
        ]
    return links
