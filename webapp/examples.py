"""The example games that ship with batrep."""

from importlib import resources
from typing import Any

from batrep.domain.game_file import read_game_file
from batrep.domain.journal import Journal
from batrep.webapp.example_warbands import add_example_warbands

EXAMPLE_GAMES = ("last-stand", "trouble-at-the-ford", "dice-of-the-gods")


def example_game(name: str) -> Any:
    return read_game_file((resources.files("batrep.webapp") / "example_data" / f"{name}.game.json").read_bytes())


def add_examples(journal: Journal) -> None:
    """Adds each example once, however often it is called."""
    games = [journal.games.create(example_game(name), once=f"example {name}") for name in EXAMPLE_GAMES]
    add_example_warbands(journal, games)
