"""The HTTP API. `openapi.py` describes it."""

import re
from typing import Any

from flask import Blueprint, Response, jsonify, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain import limits
from batrep.domain.battle import Battle
from batrep.domain.chain import digest
from batrep.domain.events import AttackMade, DiceRolled
from batrep.domain.fields import Json, plain
from batrep.domain.game_file import read_game_file
from batrep.domain.journal.catalogue import summary
from batrep.domain.odds import wound_odds
from batrep.domain.refusal import Refused
from batrep.domain.standing import state_json
from batrep.domain.text_files import parsed_json
from batrep.domain.what_if import what_if
from batrep.reports.story import story_json, tell
from batrep.webapp.access import Visit, game_route, host_route, open_route
from batrep.webapp.callers import caller
from batrep.webapp.context import full_url, journal
from batrep.webapp.openapi import openapi_document

blueprint = Blueprint("api", __name__)


@blueprint.get("/healthz")
@open_route
def health() -> ResponseReturnValue:
    journal().vault.get("format")
    return {"status": "ok"}


@blueprint.get("/api/openapi.json")
@open_route
def description() -> ResponseReturnValue:
    return openapi_document(request.script_root or "/")


@blueprint.post("/api/games")
@host_route(max_bytes=limits.GAME_FILE_BYTES)
def create_game() -> ResponseReturnValue:
    game_file, key = read_game_file(request.get_data()), request.headers.get("Idempotency-Key")
    game = journal().games.create(game_file, once=key and digest(plain([key, game_file], "invalid_setup")))
    battle, keys = journal().games.get(game), journal().keys
    handed_out = {
        "watch": keys.of(game, None),
        "sides": {side: keys.of(game, side) for side in battle.setup.side_names},
    }
    response = _answer(battle, 201, id=game, keys=handed_out)
    response.headers["Location"] = url_for(".get_game", game=game)
    return response


@blueprint.get("/api/games")
@open_route
def list_games() -> ResponseReturnValue:
    holder = caller()
    if holder is None:
        raise Refused("unauthorized", "The list of games needs a key.")
    if holder.game:
        published = journal().listings.get(holder.game).published is not None
        return {
            "games": [{**summary(holder.game, journal().games.get(holder.game)), "published": published}],
            "next": None,
        }
    search = request.args.get("q", "")
    page = journal().catalogue.page(search=search, before=_number("before"), size=50)
    return {
        "games": page.games,
        "next": page.next and full_url(url_for(".list_games", before=page.next, q=search or None)),
    }


@blueprint.get("/api/games/<game>")
@game_route("public")
def get_game(visit: Visit) -> ResponseReturnValue:
    at = _number("at")
    return _answer(visit.battle if at is None else visit.battle.as_known_at(_entry(visit, at)), 200, id=visit.id)


@blueprint.post("/api/games/<game>/entries")
@game_route("write", max_bytes=limits.ENTRY_BYTES)
def add_entry(visit: Visit) -> ResponseReturnValue:
    accepted = visit.submit(_body(), seen=_version_seen(), key=request.headers.get("Idempotency-Key"))
    return _answer(accepted.battle, 201, entry=accepted.number)


@blueprint.get("/api/games/<game>/entries/<int:number>")
@game_route("public")
def get_entry(visit: Visit, number: int) -> ResponseReturnValue:
    battle = visit.battle
    logged = battle.entries[_entry(visit, number)]
    facts = battle.ruled[number].facts if number in battle.ruled else ()
    attack = next((fact for fact in facts if isinstance(fact, AttackMade) and fact.checks), None)
    return {
        "entry": number,
        "do": logged.do,
        "by": logged.by,
        "at": logged.at,
        "struck": number in battle.struck,
        **({} if visit.public else {"submitted": logged.submitted}),
        "rolls": [
            {"id": f"{number}.{roll.field}", "faces": roll.faces, "source": roll.source}
            for roll in facts
            if isinstance(roll, DiceRolled)
        ],
        "odds": attack and {str(wounds): str(chance) for wounds, chance in wound_odds(attack).items()},
    }


@blueprint.post("/api/games/<game>/what-if")
@game_route("read", max_bytes=limits.ENTRY_BYTES)
def try_correction(visit: Visit) -> ResponseReturnValue:
    return what_if(visit.battle, _body()).as_json()


@blueprint.get("/api/games/<game>/story")
@game_route("public")
def get_story(visit: Visit) -> ResponseReturnValue:
    return story_json(tell(visit.battle))


@blueprint.get("/api/games/<game>/archive")
@game_route("read")
def get_archive(visit: Visit) -> ResponseReturnValue:
    disposition = {"Content-Disposition": f'attachment; filename="{visit.id}.batrep"'}
    return Response(journal().games.archive(visit.id), mimetype="application/zip", headers=disposition)


def _answer(battle: Battle, status: int, **fields: Any) -> Response:
    body: Json = {**fields, "version": battle.version, "head": battle.head, "state": state_json(battle)}
    response = jsonify(body)
    response.status_code = status
    response.headers["ETag"] = f'"{battle.version}"'
    return response


def _body() -> Any:
    return parsed_json(request.get_data(), "invalid_entry", "The entry")


def _number(parameter: str) -> int | None:
    given = request.args.get(parameter)
    if given is not None and not re.fullmatch(r"[0-9]{1,18}", given):
        raise Refused("invalid_parameter", f"“{parameter}” must be a whole number, 0 or more.", place=parameter)
    return None if given is None else int(given)


def _entry(visit: Visit, number: int) -> int:
    if number > visit.battle.version:
        raise Refused("not_found", f"This game has no entry {number}; its latest is {visit.battle.version}.")
    return number


def _version_seen() -> int | None:
    given = request.headers.get("If-Match", "*").strip()
    if given == "*":
        return None
    # A proxy that compresses answers weakens their ETags.
    version = re.fullmatch(r'(?:W/)?"?([0-9]{1,18})"?', given)
    if version is None:
        raise Refused("overtaken", 'If-Match must be a version of this game in quotes, such as "12".')
    return int(version[1])
