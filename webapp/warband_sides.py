"""Warbands as the sides of a new game."""

from batrep.domain.fields import Json, plain
from batrep.domain.setup_rules import read_setup
from batrep.domain.warbands.members import figure_of, read_member
from batrep.domain.warbands.warband import Warband
from batrep.webapp.context import journal
from batrep.webapp.example_warbands import EXAMPLE_WARBANDS, example_warband


def pickable() -> dict[str, Warband]:
    """The warbands that have figures and are not put away, by id, in the order of their names."""
    warbands = journal().warbands
    return {key: warband for key in warbands.names() if (warband := warbands.get(key)).figures}


def side_from(warband: str, ruleset: str) -> Json:
    """A raw side with copies of the warband's figures. The form that takes it gives each an id of its own."""
    found = journal().warbands.get(warband)
    player = {"player": found.player} if found.player else {}
    figures = [figure_of(member, ruleset) for member in found.figures]
    return {"name": found.name, **player, "warband": warband, "figures": figures}


def example_sides(ruleset: str, size: int = 5) -> list[Json]:
    """The first figures of the two example warbands, as raw sides that are linked to nothing."""
    sides = []
    for key in EXAMPLE_WARBANDS:
        example = example_warband(key)
        figures = [figure_of(read_member(figure), ruleset) for figure in example["figures"][:size]]
        for figure in figures:
            del figure["member"]
        sides.append({"id": key, "name": example["name"], "figures": figures})
    return sides


def _portraits_for(raw: Json) -> dict[str, bytes]:
    """The bytes of the portraits that a raw setup's warbands hold for it, by hash."""
    warbands = journal().warbands
    return {
        figure.portrait: content
        for side in read_setup(plain(raw, "invalid_setup")).sides
        for figure in side.figures
        if side.warband and figure.portrait and (content := warbands.portrait(side.warband, figure.portrait))
    }


def create_game(raw: Json, once: str | None = None) -> str:
    """Stores a new game from a raw setup, with its warbands' portraits and what their careers say of the past."""
    raw = plain(raw, "invalid_setup")
    photos = _portraits_for(raw)
    for side in raw["sides"]:
        for figure in side["figures"]:
            # It may have been replaced since the form was drawn.
            if figure.get("portrait") not in photos:
                figure.pop("portrait", None)
    if past := journal().careers.past(read_setup(raw)):
        raw["past"] = past.model_dump(mode="json", exclude_defaults=True)
    return journal().games.create(raw, photos=photos, once=once)
