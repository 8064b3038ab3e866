"""Warbands' streams and portraits, and the read model that lists them."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, ClassVar

from batrep.domain.fields import Json, Model
from batrep.domain.journal.catalogue import searchable
from batrep.domain.journal.games import is_id, new_id
from batrep.domain.journal.store import Statement, StoreFailure
from batrep.domain.journal.streams import Streams
from batrep.domain.refusal import Refused
from batrep.domain.warbands.adoption import take_in
from batrep.domain.warbands.warband import (
    WARBAND_EVENTS,
    FigureAdded,
    SideAdopted,
    Warband,
    add_figures,
    evolve_warband,
    name_it,
)

if TYPE_CHECKING:
    from batrep.domain.journal.journal import Journal


class Warbands:
    tables: ClassVar = {"batrep_warbands": "id TEXT PRIMARY KEY, name TEXT, put_away INTEGER"}
    indexes: ClassVar[dict[str, str]] = {}

    def __init__(self, journal: "Journal") -> None:
        self._journal = journal
        self._streams = Streams(journal.store, "warband", WARBAND_EVENTS, Warband(), evolve_warband)

    def find(self, warband: str | None) -> Warband | None:
        found = self._streams.get(warband) if warband and is_id(warband) else None
        return found if found and found.exists else None

    def get(self, warband: str) -> Warband:
        if found := self.find(warband):
            return found
        raise Refused("not_found", "There is no such warband.")

    def names(self, *, put_away: bool = False) -> dict[str, str]:
        """Each warband's name by its id, in the order of the names."""
        sql = "SELECT id, name FROM batrep_warbands WHERE put_away = ?"
        rows = self._journal.read_models.query(sql, (int(put_away),))
        return {row["id"]: row["name"] for row in sorted(rows, key=lambda row: (searchable(row["name"]), row["id"]))}

    def create(
        self,
        name: str,
        figures: Sequence[Json] = (),
        *,
        player: str | None = None,
        adopted: Sequence[SideAdopted] = (),
        once: str | None = None,
    ) -> str:
        """Stores a warband whole or not at all. Calls with the same `once` make one warband between them."""
        events = [name_it(name, player), *add_figures(Warband(), figures), *adopted]
        warband = self._new_id(once)
        self._streams.change(warband, lambda found: () if found.exists else events)
        return warband

    def save_side(self, game: str, side: str) -> str:
        """Makes a warband of a game's side or, if it is one already, adds what the game has and the warband lacks."""
        setup, photos = self._journal.games.get(game).setup, self._journal.photos
        chosen = next((each for each in setup.sides if each.id == side), None)
        if chosen is None:
            raise Refused("not_found", "This game has no such side.")
        fielded = self._journal.careers.outcome(game).sides[side]
        linked = fielded.warband if self.find(fielded.warband) else None
        warband = linked or self._new_id(f"side {game} {side}")

        def decide(now: Warband) -> list[Model]:
            founding = [] if now.exists else [name_it(chosen.name, chosen.player)]
            events = take_in(now, game, chosen, setup.ruleset, fielded.members if linked else {})
            for name in (event.figure.portrait for event in events if isinstance(event, FigureAdded)):
                if content := name and photos.get(game, name):
                    photos.put(_owner(warband), content)
            return [*founding, *events]

        self._streams.change(warband, decide)
        return warband

    def change(self, warband: str, decide: Callable[[Warband], Sequence[Model]], portrait: bytes = b"") -> Warband:
        """Appends what `decide` gives, which may name `portrait`. Portraits that no figure has any more are erased."""
        photos = self._journal.photos
        had = self.get(warband).portraits
        if portrait:
            had.add(photos.put(_owner(warband), portrait))
        try:
            return self._streams.change(warband, decide)
        finally:
            if had and (unused := had - self.get(warband).portraits):
                photos.erase(_owner(warband), unused)

    def portrait(self, warband: str, digest: str) -> bytes | None:
        return self._journal.photos.get(_owner(warband), digest)

    def readable(self, warband: str) -> Warband:
        """For read models, which must not be stopped by one warband from a newer batrep."""
        try:
            return self._streams.get(warband)
        except StoreFailure as failure:
            if failure.__cause__:
                raise
            return Warband()

    def project(self, kind: str, key: str, position: int) -> Iterator[Statement]:
        if kind == "warband":
            yield "DELETE FROM batrep_warbands WHERE id = ?", (key,)
            if (warband := self.readable(key)).exists:
                yield "INSERT INTO batrep_warbands VALUES (?, ?, ?)", (key, warband.name, int(warband.put_away))

    def _new_id(self, once: str | None) -> str:
        return new_id(self._journal.vault.derive("warband id", once) if once else None)


def _owner(warband: str) -> str:
    return f"warband:{warband}"
