"""Who may do what. Every route declares its access with one of the decorators here."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache, wraps
from typing import Any, Literal

from blinker import Namespace
from flask import g, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFProtect

from batrep.domain.battle import Battle
from batrep.domain.journal.games import Accepted, NoSuchGame
from batrep.domain.listing import Listing
from batrep.domain.record_entries import HOST_ONLY
from batrep.domain.refusal import Refused
from batrep.domain.setup import HOST
from batrep.webapp.callers import HOST_HOLDER, bearer_key, caller
from batrep.webapp.context import journal, listing_of

Need = Literal["public", "read", "write", "host"]
View = Callable[..., ResponseReturnValue]

csrf = CSRFProtect()
game_finished = Namespace().signal("game_finished")


@dataclass(frozen=True)
class Visit:
    """One caller at one game. A `public` visitor has no key, and its `battle` is the version that was published."""

    id: str
    battle: Battle
    listing: Listing
    host: bool = False
    side: str | None = None
    public: bool = False

    @property
    def may_write(self) -> bool:
        return self.host or self.side is not None

    @property
    def by(self) -> str:
        """Whose deeds this caller's are recorded as."""
        return self.side or HOST

    def submit(self, entry: Any, *, seen: int | None = None, key: str | None = None) -> Accepted:
        return self.submit_all([entry], seen=seen, key=key)

    def submit_all(
        self,
        entries: Sequence[Any] | Callable[[Battle], Iterable[Any]],
        *,
        seen: int | None = None,
        key: str | None = None,
    ) -> Accepted:
        """See `Games.submit_all`. Entries that a function gives are the server's own, and are not checked here."""
        for entry in () if callable(entries) or self.host else entries:
            if isinstance(entry, dict) and isinstance(entry.get("do"), str) and entry["do"] in HOST_ONLY:
                raise Refused("forbidden", "Only the host can do that.")
        who = HOST if self.host else self.by
        accepted = journal().games.submit_all(
            self.id, entries, by=self.by, seen=seen, key=key, caller=who, just_read=True
        )
        if accepted.finished_it:
            game_finished.send(self.id, battle=accepted.battle)
        return accepted


def game_route(need: Need, *, max_bytes: int | None = None) -> Callable[[View], View]:
    """For a route with `<game>` in it. The view is given a `Visit` in its place, as the first argument."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(game: str, **arguments: Any) -> ResponseReturnValue:
            g.visit = visit_to(game, need)
            _admit_body(max_bytes)
            return view(g.visit, **arguments)

        return _declared(guarded, need)

    return decorate


def host_route(*, max_bytes: int | None = None) -> Callable[[View], View]:
    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(**arguments: Any) -> ResponseReturnValue:
            holder = caller()
            if holder is None:
                raise Refused("unauthorized", "This needs the host's key. Open the link that “batrep serve” printed.")
            if holder != HOST_HOLDER:
                raise Refused("forbidden", "Only the host can do that.")
            g.host = True
            _admit_body(max_bytes)
            return view(**arguments)

        return _declared(guarded, "host")

    return decorate


def open_route(view: View) -> View:
    """For a route that needs no key, or that looks at the caller itself."""

    @wraps(view)
    def guarded(**arguments: Any) -> ResponseReturnValue:
        _admit_body(None)
        return view(**arguments)

    return _declared(guarded, "open")


def visit_to(game: str, need: Need) -> Visit:
    holder = caller(game)
    listing = listing_of(game)
    if holder is None or holder.game not in (None, game):
        if need == "public" and listing.published:
            return published_visit(game, listing)
        if holder is None and (request.blueprint == "api" or need != "public"):
            raise Refused("unauthorized", "This needs a key. Open the link or scan the code that the host gave you.")
        raise NoSuchGame
    battle, host = journal().games.get(game), holder == HOST_HOLDER
    side = listing.seat if host else holder.side
    visit = Visit(game, battle, listing, host, side if side in battle.setup.side_names else None)
    if need == "host" and not host:
        raise Refused("forbidden", "Only the host can do that.")
    if need == "write" and not visit.may_write:
        raise Refused("forbidden", "This key is for watching. Ask the host for a side's link.")
    g.host = host
    return visit


def published_visit(game: str, listing: Listing) -> Visit:
    """A game as the public sees it, whoever is asking."""
    if listing.published is None:
        raise NoSuchGame
    return Visit(game, _pinned(journal().games.get(game), listing.published.version), listing, public=True)


# A game that has moved on since it was published would otherwise be folded again for each reader and picture.
_pinned = lru_cache(maxsize=8)(Battle.as_known_at)


def _admit_body(max_bytes: int | None) -> None:
    """Only after the key has been checked is a body read."""
    if max_bytes:
        request.max_content_length = max_bytes
    if request.blueprint != "api" and bearer_key() is None:
        csrf.protect()


def _declared(view: View, need: str) -> View:
    view.__dict__["access"] = need
    return view
