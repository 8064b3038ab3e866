"""Small aggregates, such as listings: a stream of events each, folded whenever one is wanted."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from eventsourcing.application import AggregateNotFoundError
from eventsourcing.persistence import StoredEvent

from batrep.domain.fields import Model
from batrep.domain.journal.store import LostRace, Store, StoreFailure
from batrep.domain.occasion import now

T = TypeVar("T")
_VERSION = 1


class Streams(Generic[T]):
    """An event's class name is its stored name. The stream of `key` is `kind:key`."""

    def __init__(
        self, store: Store, kind: str, events: Iterable[type[Model]], empty: T, evolve: Callable[[T, Any], T]
    ) -> None:
        self._store, self._kind, self._empty, self._evolve = store, kind, empty, evolve
        self._types = {f"{kind}:{event.__name__}": event for event in events}

    def get(self, key: str) -> T:
        return self._load(key)[0]

    def add(self, key: str, *events: Model) -> T:
        return self.change(key, lambda _: events)

    def change(self, key: str, decide: Callable[[T], Sequence[Model]]) -> T:
        """Appends what `decide` gives. After a lost race it is asked again, about the newer aggregate."""
        while True:
            aggregate, version = self._load(key)
            stored = [self._stored(key, number, event) for number, event in enumerate(decide(aggregate), version + 1)]
            try:
                self._store.append(stored)
            except LostRace:
                continue
            return self._project((aggregate, version), stored)[0]

    def _load(self, key: str) -> tuple[T, int]:
        repository: Any = self._store.events.repository
        try:
            with self._store.guarded():
                loaded: tuple[T, int] = repository.get(f"{self._kind}:{key}", projector_func=self._project)
        except AggregateNotFoundError:
            return self._empty, 0
        return loaded

    def _project(self, loaded: tuple[T, int] | None, events: Iterable[StoredEvent]) -> tuple[T, int]:
        aggregate, version = loaded or (self._empty, 0)
        for stored in events:
            line = json.loads(stored.state)
            if stored.topic not in self._types or line["v"] != _VERSION:
                raise StoreFailure(f"{self._store.where} has a {stored.topic} from a newer batrep. Upgrade batrep.")
            aggregate = self._evolve(aggregate, self._types[stored.topic].model_validate(line["data"]))
            version = stored.originator_version
        return aggregate, version

    def _stored(self, key: str, version: int, event: Model) -> StoredEvent:
        line = {"v": _VERSION, "at": now(), "data": event.model_dump(mode="json")}
        topic = f"{self._kind}:{type(event).__name__}"
        return StoredEvent(f"{self._kind}:{key}", version, topic, json.dumps(line).encode())
