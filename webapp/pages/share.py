"""A game's links and QR codes, the host's seat, and replacing keys."""

import ipaddress
from typing import NamedTuple
from urllib.parse import urlsplit

import segno
from flask import Blueprint, Response, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.fields import shown
from batrep.domain.listing import SeatTaken
from batrep.domain.refusal import Refused
from batrep.webapp.access import Visit, game_route
from batrep.webapp.context import full_url, journal, settings

blueprint = Blueprint("share", __name__, url_prefix="/games/<game>/share")


class Invitation(NamedTuple):
    """`code` is the link's QR code, as the address of an image."""

    link: str
    code: str


@blueprint.after_request
def never_cache(response: Response) -> Response:
    response.headers["Cache-Control"] = "no-store"
    return response


@blueprint.get("")
@game_route("read")
def page(visit: Visit) -> ResponseReturnValue:
    keys = journal().keys
    sides = [side for side in visit.battle.setup.side_names if visit.host or side == visit.side]
    return render_template(
        "web/share.html",
        sides={side: _invitation(keys.of(visit.id, side, visit.listing)) for side in sides},
        watch=_invitation(keys.of(visit.id, None, visit.listing)),
        host=_invitation(keys.host()) if visit.host else None,
        host_key_is_fixed=keys.host_key_is_fixed,
        loopback=_is_loopback(urlsplit(full_url("/")).hostname or ""),
        lan=settings().lan_url is not None,
    )


@blueprint.post("/seat")
@game_route("host")
def seat(visit: Visit) -> ResponseReturnValue:
    side = _chosen_side(visit)
    journal().listings.change(visit.id, lambda listing: [] if listing.seat == side else [SeatTaken(side=side)])
    return _back(visit, f"You play as {visit.battle.setup.side_name(side)}." if side else "You play for no side.")


@blueprint.post("/key")
@game_route("host")
def replace_key(visit: Visit) -> ResponseReturnValue:
    side = _chosen_side(visit)
    journal().keys.replace(visit.id, side)
    whose = visit.battle.setup.side_name(side) if side else "watchers"
    return _back(visit, f"There is a new link for {whose}. The old one no longer works.")


@blueprint.post("/host-key")
@game_route("host")
def replace_host_key(visit: Visit) -> ResponseReturnValue:
    if journal().keys.host_key_is_fixed:
        raise Refused("fixed_key", "The host’s key is set by BATREP_HOST_KEY. Change it there and restart batrep.")
    session["host"] = journal().keys.replace_host()
    return _back(visit, "You have a new host’s link. This browser is still signed in, and no other is.")


def _invitation(key: str) -> Invitation:
    link = full_url(url_for("join.with_key", key=key))
    return Invitation(link, segno.make_qr(link, error="m").svg_data_uri(scale=8, light="#fff"))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def _chosen_side(visit: Visit) -> str | None:
    side = request.form["side"] or None
    if side is not None and side not in visit.battle.setup.side_names:
        raise Refused("invalid_entry", f"There is no side {shown(side)} in this game.", place="side")
    return side


def _back(visit: Visit, message: str) -> ResponseReturnValue:
    flash(message, "success")
    return redirect(url_for(".page", game=visit.id), 303)
