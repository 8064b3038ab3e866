"""The installation's blog: which games are published, at which version and address, and the list of them."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from batrep.domain.battle import Battle
from batrep.domain.fields import Json, Model
from batrep.domain.journal.catalogue import summary
from batrep.domain.journal.store import Statement
from batrep.domain.journal.streams import Streams
from batrep.domain.listing import Listing, Published, Unpublished
from batrep.domain.slugs import is_slug, slug_of

if TYPE_CHECKING:
    from batrep.domain.journal.journal import Journal

_AFTER_EVERY_POST = "9" * 20
_PLACE = re.compile(r"[0-9a-z]{1,40}")
_NAME, _AS_THEY_FINISH = "blog name", "publish games as they finish"


class SlugTaken(Model):
    game: str


class Posts(NamedTuple):
    """`older` is the `before` of the next page, and `newer` the `after` of the previous one."""

    posts: list[Json]
    older: str | None
    newer: str | None


class Blog:
    tables: ClassVar = {"batrep_posts": "id TEXT PRIMARY KEY, place TEXT, summary TEXT"}
    indexes: ClassVar = {"batrep_posts_newest": "batrep_posts (place)"}

    def __init__(self, journal: "Journal") -> None:
        self._journal = journal
        # Each slug is a stream of its own, so the store itself settles a race for one.
        self._slugs: Streams[str | None] = Streams(journal.store, "slug", [SlugTaken], None, lambda _, by: by.game)

    @property
    def name(self) -> str:
        return self._journal.vault.get(_NAME) or "Battle reports"

    @property
    def publishes_finished_games(self) -> bool:
        return self._journal.vault.get(_AS_THEY_FINISH) == "yes"

    def configure(self, name: str, publishes_finished_games: bool) -> None:
        self._journal.vault.set(_NAME, name)
        self._journal.vault.set(_AS_THEY_FINISH, "yes" if publishes_finished_games else "no")

    def publish(self, game: str, battle: Battle, teaser: str = "", *, first_time_only: bool = False) -> Listing:
        """Pins this version of the game. Its address and its place in the list are those of its first publishing."""

        def decide(listing: Listing) -> list[Model]:
            first, pinned = listing.first_published, listing.published
            if (first and first_time_only) or (pinned and pinned.version == battle.version):
                return []
            slug = first.slug if first else self._take_slug(game, battle)
            at = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")
            return [Published(version=battle.version, slug=slug, at=at, teaser=teaser)]

        return self._journal.listings.change(game, decide)

    def take_back(self, game: str) -> None:
        self._journal.listings.change(game, lambda listing: [Unpublished()] if listing.published else [])

    def game_at(self, slug: str) -> str | None:
        """The game that has this address, whether or not it is published now."""
        return self._slugs.get(slug) if is_slug(slug) else None

    def page(self, *, before: str = "", after: str = "", size: int = 10) -> Posts:
        """Newest first. A page is found by its neighbour's key, so the last costs no more than the first."""
        if _PLACE.fullmatch(after):
            newer = self._rows(">", after, size + 1)
            before = newer[size]["place"] if len(newer) > size else ""
        rows = self._rows("<", before if _PLACE.fullmatch(before) else _AFTER_EVERY_POST, size + 1)
        return Posts(
            [json.loads(row["summary"]) for row in rows[:size]],
            rows[size - 1]["place"] if len(rows) > size else None,
            rows[0]["place"] if rows and before and self._rows(">", rows[0]["place"], 1) else None,
        )

    def project(self, kind: str, key: str, position: int) -> Iterator[Statement]:
        if kind != "listing":
            return
        yield "DELETE FROM batrep_posts WHERE id = ?", (key,)
        listing = self._journal.listings.get(key)
        first, pinned = listing.first_published, listing.published
        if first and pinned and not listing.put_away and (battle := self._journal.readable_game(key)):
            post = summary(key, battle.as_known_at(pinned.version))
            post.update(slug=first.slug, teaser=pinned.teaser, published=first.at, updated=pinned.at)
            place = re.sub(r"\D", "", first.at).ljust(20, "0") + key
            yield "INSERT INTO batrep_posts VALUES (?, ?, ?)", (key, place, json.dumps(post))

    def _rows(self, side: str, place: str, most: int) -> list[Json]:
        order = "DESC" if side == "<" else "ASC"
        return self._journal.read_models.query(
            f"SELECT place, summary FROM batrep_posts WHERE place {side} ? ORDER BY place {order} LIMIT ?",
            (place, most),
        )

    def _take_slug(self, game: str, battle: Battle) -> str:
        plain, day = slug_of(battle.setup), battle.setup.played_on or battle.entries[0].at[:10]
        for slug in (plain, f"{plain}-{day}"):
            if self._take(slug, game):
                return slug
        slug = f"{plain}-{game}"
        while not self._take(slug, game):
            slug += "-2"
        return slug

    def _take(self, slug: str, game: str) -> bool:
        return self._slugs.change(slug, lambda owner: [] if owner else [SlugTaken(game=game)]) == game
