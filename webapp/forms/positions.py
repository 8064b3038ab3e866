"""Puts on the map whatever the set-up form left off it."""

from collections.abc import Container

from batrep.domain.deployment import deployed
from batrep.domain.fields import Json
from batrep.domain.setup import Setup
from batrep.webapp.forms.setup_reading import checked


def with_positions(raw: Json, only: Container[tuple[str, str]] | None = None) -> Json:
    """A position that was typed is kept. `only` limits it to these, as (kind, id)."""
    placed = deployed(checked(raw))
    spots = {("figure", each.id): each.at for each in placed.figures.values()}
    spots |= {("objective", each.id): each.at for each in placed.scenario.objectives}
    parts = [("figure", figure) for side in raw["sides"] for figure in side["figures"]]
    for kind, part in parts + [("objective", each) for each in raw["scenario"]["objectives"]]:
        key = (kind, part["id"])
        if part.get("at") is None and (spot := spots[key]) and (only is None or key in only):
            part["at"] = list(spot)
    return raw


def has_map(setup: Setup) -> bool:
    return any(figure.at for figure in setup.figures.values())
