"""The eventsourcing application, on SQLite or PostgreSQL, and the few tables that stand beside its events."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import Any, cast

from eventsourcing.application import Application
from eventsourcing.persistence import IntegrityError, Mapper, PersistenceError, StoredEvent, Tracking
from eventsourcing.sqlite import SQLiteFactory
from eventsourcing.utils import Environment

from batrep.domain.journal.failures import StoreFailure, store_failure

__all__ = ["LostRace", "Statement", "Store", "StoreFailure"]

SQLITE_FILE = "batrep.sqlite"
Statement = tuple[str, Sequence[Any]]


class LostRace(Exception):
    """Another writer got there first."""


class _LinesAsTheyAre(Mapper[str]):
    """A hashed line must survive byte for byte, so each aggregate's projector reads and upcasts its own."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return cast(StoredEvent, domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return stored_event


class _Events(Application[str]):
    # PostgreSQL's tables are named after this.
    name = "batrep"

    def __init__(self, make_factory: Callable[[Environment], Any], **settings: str) -> None:
        self._make_factory = make_factory
        super().__init__(settings)

    def construct_env(self, name: str, env: Any = None) -> Environment:
        # Not the process's environment, where another program's settings for the library may lie about.
        return Environment(name, {**env, "ORIGINATOR_ID_TYPE": "text"})

    def construct_factory(self, env: Environment) -> Any:
        return self._make_factory(env)

    def construct_mapper(self) -> Mapper[str]:
        return _LinesAsTheyAre(self.construct_transcoder())


class Store:
    def __init__(self, data_folder: Path, database_url: str | None = None) -> None:
        self.postgres = bool(database_url)
        # SQLite has one writer at a time. One that waits inside the library's pool would hold up every reader too.
        self._writing: AbstractContextManager[Any] = nullcontext() if self.postgres else threading.Lock()
        if database_url:
            try:
                from batrep.domain.journal import postgres
            except ImportError:
                raise StoreFailure(
                    'PostgreSQL needs its driver. Install batrep with: pip install ".[postgres]"'
                ) from None
            self.where = postgres.WHERE
            with self.guarded(), postgres.one_server_at_a_time(database_url):
                self._open(_Events(partial(postgres.postgres_factory, database_url)))
        else:
            file = (data_folder / SQLITE_FILE).resolve()
            self.where = f"The store {file}"
            with self.guarded():
                data_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                self._open(_Events(SQLiteFactory, SQLITE_DBNAME=file.as_uri()))

    def _open(self, events: _Events) -> None:
        self.events = events
        self._tracking: Any = events.factory.tracking_recorder()
        self._datastore = cast(Any, events.recorder).datastore
        photos = f"owner TEXT, hash TEXT, content {'BYTEA' if self.postgres else 'BLOB'}, PRIMARY KEY (owner, hash)"
        self.write(
            [
                ("CREATE TABLE IF NOT EXISTS batrep_settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)", ()),
                (f"CREATE TABLE IF NOT EXISTS batrep_photos ({photos})", ()),
            ]
        )

    def close(self) -> None:
        self.events.close()

    def append(self, events: Sequence[StoredEvent]) -> None:
        """All or nothing, and durable when it returns."""
        if events:
            with self.guarded(), self._writing:
                self.events.save(*cast(Any, events))

    def stream(self, stream: str, after: int | None = None) -> Sequence[StoredEvent]:
        with self.guarded():
            return self.events.recorder.select_events(stream, gt=after)

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Rows that are read by column name. Parameters are marked with `?` on both databases."""
        with self.guarded(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(self._dialect(sql), parameters)
            return list(cursor.fetchall())

    def write(self, work: Iterable[Statement | list[StoredEvent]], tracking: tuple[str, int] | None = None) -> None:
        """One transaction. With `tracking` it also moves a follower on, or loses the race to one that is ahead."""
        recorder: Any = self.events.recorder
        with self.guarded(), self._writing, self._datastore.transaction(commit=True) as cursor:
            if tracking:
                self._tracking._insert_tracking(cursor, Tracking(*tracking))
            for piece in work:
                if isinstance(piece, tuple):
                    cursor.execute(self._dialect(piece[0]), piece[1])
                elif piece:
                    (recorder._insert_stored_events if self.postgres else recorder._insert_events)(cursor, piece)

    def position_of(self, follower: str) -> int:
        with self.guarded():
            return int(self._tracking.max_tracking_id(follower) or 0)

    def forget(self, follower: str) -> Statement:
        table = "batrep_tracking" if self.postgres else "tracking"
        return f"DELETE FROM {table} WHERE application_name = ?", (follower,)

    @contextmanager
    def guarded(self) -> Iterator[None]:
        try:
            yield
        except IntegrityError:
            raise LostRace from None
        except (PersistenceError, sqlite3.Error, OSError) as error:
            raise store_failure(self.where, error) from error

    def _dialect(self, sql: str) -> str:
        return sql.replace("?", "%s") if self.postgres else sql
