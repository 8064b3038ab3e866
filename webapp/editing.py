"""Reads the editor's forms into entries. Only what was changed is sent, so two writers do not undo each other."""

from collections.abc import Mapping

from pydantic import ValidationError

from batrep.domain.battle import Battle
from batrep.domain.fields import Json
from batrep.domain.record_entries import Anchor
from batrep.domain.refusal import Refused
from batrep.domain.setup import Setup

Form = Mapping[str, str]


def whole(text: str | None) -> int | None:
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 10 else None


def front_values(battle: Battle) -> dict[str, str]:
    setup, telling = battle.setup, battle.record.telling
    values = {"title": setup.title, "intro": setup.intro, "afterword": telling.afterword, "cover": telling.cover}
    return {name: value or "" for name, value in values.items()}


def name_values(setup: Setup, kind: str, id_: str) -> dict[str, str]:
    """A side's or figure's fields, as its form shows them."""
    if kind == "side" and (side := next((side for side in setup.sides if side.id == id_), None)):
        return {"name": side.name, "player": side.player or ""}
    if kind == "figure" and (figure := setup.figures.get(id_)):
        return {
            "name": figure.name,
            "epithets": "\n".join(figure.epithets),
            "pronouns": figure.pronouns or "",
            "ranged_weapon": figure.ranged_weapon or "",
            "melee_weapon": figure.melee_weapon or "",
        }
    raise Refused("invalid_entry", "That side or figure is no longer in the game.")


def front_entry(seen: Battle, form: Form) -> Json | None:
    changes = _changed(front_values(seen), form)
    return {"do": "tell", **changes} if changes else None


def rename_entry(seen: Battle, form: Form) -> Json | None:
    kind, _, id_ = form.get("subject", "").partition(":")
    changes = _changed(name_values(seen.setup, kind, id_), form)
    if "epithets" in changes:
        changes["epithets"] = [line.strip() for line in changes["epithets"].split("\n") if line.strip()]
    if "pronouns" in changes:
        changes["pronouns"] = changes["pronouns"] or None
    return {"do": "rename", kind: id_, **changes} if changes else None


def story_entry(battle: Battle, form: Form) -> Json | None:
    action, text, replaces = form.get("action"), _tidy(form.get("text", "")), whole(form.get("replaces"))
    match action:
        case "differently":
            return {"do": "tell", "wording": battle.record.telling.wording + 1}
        case "first_wording":
            return {"do": "tell", "wording": 0}
        case "length":
            length = form.get("length")
            return None if length == battle.record.telling.length else {"do": "tell", "length": length}
        case "reset":
            return {"do": "edit_story", "action": action, "replaces": replaces}
    try:
        anchor = Anchor.model_validate_json(form.get("anchor", "")).model_dump(mode="json")
    except ValidationError:
        raise Refused("invalid_entry", "The form does not say which paragraph it is for.") from None
    if action != "hide" and not text:
        raise Refused("invalid_entry", "Write some words first. To drop a paragraph, hide or remove it.", place="text")
    entry: Json = {"do": "edit_story", "action": action, "anchor": anchor}
    return entry | ({} if action == "hide" else {"text": text}) | ({} if replaces is None else {"replaces": replaces})


def _changed(shown: Mapping[str, str], form: Form) -> Json:
    return {name: _tidy(form[name]) for name in shown if name in form and _tidy(form[name]) != _tidy(shown[name])}


def _tidy(text: str) -> str:
    return text.replace("\r\n", "\n").strip()
