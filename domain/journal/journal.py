"""One installation's store, and everything that is kept in it."""

from pathlib import Path

from batrep.domain.battle import Battle
from batrep.domain.journal.blog import Blog
from batrep.domain.journal.careers import Careers
from batrep.domain.journal.catalogue import Catalogue
from batrep.domain.journal.games import DamagedGame, Games
from batrep.domain.journal.keys import Keys
from batrep.domain.journal.photos import Photos
from batrep.domain.journal.read_models import ReadModels
from batrep.domain.journal.store import Store
from batrep.domain.journal.streams import Streams
from batrep.domain.journal.vault import Vault
from batrep.domain.journal.warbands import Warbands
from batrep.domain.listing import LISTING_EVENTS, Listing, evolve_listing
from batrep.domain.refusal import Refused


class Journal:
    def __init__(self, data_folder: Path, database_url: str | None = None, host_key: str | None = None) -> None:
        self.store = Store(data_folder, database_url)
        self.vault = Vault(self.store)
        self.photos = Photos(self.store)
        self.games = Games(self.store, self.vault, self.photos)
        self.listings = Streams(self.store, "listing", LISTING_EVENTS, Listing(), evolve_listing)
        self.keys = Keys(self.vault, self.games, self.listings, host_key)
        self.catalogue = Catalogue(self)
        self.warbands = Warbands(self)
        self.careers = Careers(self)
        self.blog = Blog(self)
        self.read_models = ReadModels(self.store, self.vault)
        self.read_models.open(
            [
                self.catalogue,
                self.warbands,
                self.careers,
                self.blog,
            ]
        )

    def readable_game(self, game: str) -> Battle | None:
        """For read models, which must not be stopped by one game that is damaged or from a newer batrep."""
        try:
            return self.games.get(game)
        except (DamagedGame, Refused):
            return None

    def close(self) -> None:
        self.store.close()
