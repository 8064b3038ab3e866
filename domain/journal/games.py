"""Loads games, decides their entries and appends the events."""

import base64
import re
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from eventsourcing.application import AggregateNotFoundError
from eventsourcing.persistence import StoredEvent

from batrep.domain.archive import is_archive, write_archive
from batrep.domain.battle import Battle
from batrep.domain.chain import Event, digest, read_line
from batrep.domain.decide import enter, storable
from batrep.domain.fields import plain
from batrep.domain.game_file import read_game_file, referee_game
from batrep.domain.journal.photos import Photos
from batrep.domain.journal.store import LostRace, Store, StoreFailure
from batrep.domain.journal.vault import Vault
from batrep.domain.occasion import Occasion
from batrep.domain.record_events import Request
from batrep.domain.refusal import Failure, Refused
from batrep.domain.service_dice import SecretRoller
from batrep.domain.setup import HOST
from batrep.domain.verify import Verified, verify, verify_archive

ID_LENGTH = 10
_ID = re.compile(rf"[a-z2-7]{{{ID_LENGTH}}}")
_EVENTS_KEPT_IN_MEMORY = 100_000


class DamagedGame(StoreFailure):
    pass


class NoSuchGame(Failure):
    def __init__(self) -> None:
        super().__init__("There is no such game.")


class Accepted(NamedTuple):
    """`battle` is the game just after entry `number`. A `repeat` was answered from the log and stored nothing."""

    number: int
    battle: Battle
    repeat: bool = False
    finished_it: bool = False


def new_id(seed: bytes | None = None) -> str:
    return base64.b32encode(seed or secrets.token_bytes(10)).decode().lower()[:ID_LENGTH]


def is_id(text: str) -> bool:
    return bool(_ID.fullmatch(text))


class Games:
    def __init__(self, store: Store, vault: Vault, photos: Photos) -> None:
        self._store, self._vault, self._photos = store, vault, photos
        self._recent: OrderedDict[str, Battle] = OrderedDict()
        self._recent_events = 0
        self._recent_lock = threading.Lock()
        # Writers to one game in this process take turns, so only other processes can make one lose a race.
        self._turns = [threading.Lock() for _ in range(64)]

    def get(self, game: str) -> Battle:
        """The game as it is in the store now."""
        if not is_id(game):
            raise NoSuchGame
        battle = self._recent.get(game)
        if battle is None:
            battle = self.load(game)
        elif newer := self._store.stream(f"game:{game}", len(battle.events)):
            battle = self._project(battle, newer) or battle
        self._remember(game, battle)
        return battle

    def last_seen(self, game: str) -> Battle:
        """The game as this process last saw it, which spares a read where that is recent enough."""
        return self._recent.get(game) or self.get(game)

    def load(self, game: str) -> Battle:
        """From the events alone, past any cache."""
        repository: Any = self._store.events.repository
        try:
            with self._store.guarded():
                battle: Battle = repository.get(f"game:{game}", projector_func=self._project)
        except AggregateNotFoundError:
            raise NoSuchGame from None
        return battle

    def create(self, game_file: Any, *, photos: Mapping[str, bytes] | None = None, once: str | None = None) -> str:
        """Stores a game file, whole or not at all. Calls with the same `once` make one game between them."""
        game = self._new_id(once)
        battle = referee_game(game_file, Occasion(roller=self._roller(game)))
        return self._store_new(game, battle, photos or {})

    def import_file(self, content: bytes, *, once: str | None = None) -> str:
        """Stores a game file, or line for line an archive that verifies, as a new game."""
        if not is_archive(content):
            return self.create(read_game_file(content), once=once)
        verified, photos = verify_archive(content)
        return self._store_new(self._new_id(once), verified.battle, photos)

    def submit(
        self,
        game: str,
        entry: Any,
        *,
        by: str = HOST,
        seen: int | None = None,
        key: str | None = None,
        caller: str | None = None,
    ) -> Accepted:
        """Appends one entry. `seen` is the version that it answers, and `key` makes a resend harmless."""
        return self.submit_all(game, [entry], by=by, seen=seen, key=key, caller=caller)

    def submit_all(
        self,
        game: str,
        entries: Sequence[Any] | Callable[[Battle], Iterable[Any]],
        *,
        by: str = HOST,
        seen: int | None = None,
        key: str | None = None,
        caller: str | None = None,
        just_read: bool = False,
    ) -> Accepted:
        """Appends several entries in one transaction, or none of them. The answer is about the last.

        A function is given the game as it stands, and a resend of it is known by its key alone. A caller that has
        `just_read` the game spares a second read: if it has moved on even so, the append fails and is decided again.
        """
        request = None
        if key:
            body = None if callable(entries) else [storable(entry) for entry in entries]
            request = Request(digest([caller or by, plain(key, "invalid_entry")]), digest(body))
        with self._turns[hash(game) % len(self._turns)]:
            while True:
                battle, just_read = self.last_seen(game) if just_read else self.get(game), False
                if request and (repeat := _repeated(battle, request)):
                    return repeat
                if seen is not None and not battle.last_change <= seen <= battle.version:
                    raise Refused("overtaken", f"The game has moved on since entry {seen}; it is at {battle.version}.")
                occasion = Occasion(by, roller=self._roller(game), may_roll=True, request=request)
                later = battle.after(())
                for entry in entries(battle) if callable(entries) else entries:
                    later.apply(enter(later, entry, occasion))
                if self._append(game, battle, later):
                    return Accepted(later.version, later, finished_it=later.state.finished > battle.state.finished)

    def archive(self, game: str) -> bytes:
        battle = self.get(game)
        photos = {name: content for name in battle.record.kept_photos if (content := self._photos.get(game, name))}
        return write_archive((event.line for event in battle.events), photos)

    def verify(self, game: str, head: str | None = None) -> Verified:
        """Checks the very bytes in the store."""
        lines = [_bytes(stored.state) for stored in self._store.stream(f"game:{game}")] if is_id(game) else []
        if not lines:
            raise NoSuchGame
        return verify(lines, lambda name: self._photos.get(game, name), head)

    def _new_id(self, once: str | None) -> str:
        return new_id(self._vault.derive("game id", once) if once else None)

    def _roller(self, game: str) -> SecretRoller:
        return SecretRoller(self._vault.derive("dice", game))

    def _store_new(self, game: str, battle: Battle, photos: Mapping[str, bytes]) -> str:
        _require_photos(battle.record.kept_photos, photos.keys())
        for name in battle.record.kept_photos:
            self._photos.put(game, photos[name])
        try:
            self._store.append(_stored(game, battle.events))
        except LostRace:
            # The same request got there first.
            return game
        self._remember(game, battle)
        return game

    def _append(self, game: str, battle: Battle, later: Battle) -> bool:
        if new_photos := later.record.kept_photos - battle.record.kept_photos:
            _require_photos(new_photos, self._photos.held(game))
        events = _stored(game, later.events[len(battle.events) :])
        try:
            if taken_down := later.record.taken_down - battle.record.taken_down:
                self._store.write([events, *self._photos.erasing(game, taken_down)])
            else:
                self._store.append(events)
        except LostRace:
            return False
        self._remember(game, later)
        return True

    def _project(self, battle: Battle | None, stored: Iterable[StoredEvent]) -> Battle | None:
        try:
            events = [read_line(each.state) for each in stored]
            if events and events[-1].seq != len(events) + (len(battle.events) if battle else 0):
                raise ValueError("an event is missing")
            return battle.after(events) if battle else Battle(events) if events else None
        except (ValueError, LookupError, TypeError, AttributeError, StopIteration) as error:
            raise DamagedGame("This game's log is damaged. “batrep verify” names the first event at fault.") from error

    def _remember(self, game: str, battle: Battle) -> None:
        with self._recent_lock:
            known = self._recent.pop(game, None)
            newest = known if known and len(known.events) > len(battle.events) else battle
            self._recent[game] = newest
            self._recent_events += len(newest.events) - (len(known.events) if known else 0)
            while self._recent_events > _EVENTS_KEPT_IN_MEMORY and len(self._recent) > 1:
                self._recent_events -= len(self._recent.popitem(last=False)[1].events)


def _repeated(battle: Battle, request: Request) -> Accepted | None:
    number = battle.requests.get(request.key)
    if number is None:
        return None
    if battle.entries[number].request != request:
        raise Refused("key_reused", f"This idempotency key was used for entry {number}, which said something else.")
    return Accepted(number, battle.as_known_at(number), repeat=True)


def _require_photos(named: Iterable[str], held: Iterable[str]) -> None:
    if missing := sorted(set(named).difference(held)):
        raise Refused("invalid_entry", f"The photo {missing[0]} has not been uploaded to this game.", place="photo")


def _stored(game: str, events: Iterable[Event]) -> list[StoredEvent]:
    return [StoredEvent(f"game:{game}", event.seq, f"game:{type(event.fact).__name__}", event.line) for event in events]


def _bytes(state: bytes | str) -> bytes:
    """An event that was edited with SQL may have become text."""
    return state.encode() if isinstance(state, str) else bytes(state)
