"""The special rules and the two warbands that ship with batrep."""

import json
from collections.abc import Sequence
from functools import cache
from importlib import resources
from typing import Any

from batrep.domain.fields import Json
from batrep.domain.journal import Journal
from batrep.domain.special_rules import SpecialRule
from batrep.domain.warbands.warband import SideAdopted

# These are also the ids of their sides in the example games.
EXAMPLE_WARBANDS = ("wardens", "drowned")


@cache
def shipped_rules() -> dict[str, SpecialRule]:
    return {raw["name"]: SpecialRule.model_validate(raw) for raw in _data("special-rules.json")}


def example_warband(key: str) -> Json:
    """Its name and figures. The file gives only the names of their rules."""
    warband: Json = _data(f"{key}.warband.json")
    for figure in warband["figures"]:
        figure["rules"] = [shipped_rules()[name].model_dump(mode="json") for name in figure.get("rules", ())]
    return warband


def add_example_warbands(journal: Journal, example_games: Sequence[str] = ()) -> list[str]:
    """Adds each once, however often it is called. The example games that it fought in are its career."""
    warbands = []
    for key in EXAMPLE_WARBANDS:
        example = example_warband(key)
        members = {figure["id"]: figure["id"] for figure in example["figures"]}
        games = (game for game in example_games if key in journal.games.get(game).setup.side_names)
        sides = [SideAdopted(game=game, side=key, members=members) for game in games]
        warbands.append(journal.warbands.create(**example, adopted=sides, once=f"example {key}"))
    return warbands


def _data(name: str) -> Any:
    return json.loads((resources.files("batrep.webapp") / "example_data" / name).read_bytes())
