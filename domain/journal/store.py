"""The eventsourcing application, on SQLite or PostgreSQL, and the few tables that stand beside its events."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from eventsourcing.application import Application
from eventsourcing.persistence import IntegrityError, Mapper, PersistenceError, StoredEvent, Tracking

from batrep.domain.refusal import Failure

SQLITE_FILE = "batrep.sqlite"
Statement = tuple[str, Sequence[Any]]


class StoreFailure(Failure):
    """The store cannot be used just now. Whatever was being written has not been kept."""


class LostRace(Exception):
    """Another writer got there first."""


class _LinesAsTheyAre(Mapper[str]):
    """A hashed line must survive byte for byte, so each aggregate's projector reads and upcasts its own."""

    def to_stored_event(self, domain_event: Any) -> StoredEvent:
        return cast(StoredEvent, domain_event)

    def to_domain_event(self, stored_event: StoredEvent) -> Any:
        return stored_event


class _Events(Application[str]):
    # PostgreSQL's table is named after this.
    name = "batrep"

    def construct_mapper(self) -> Mapper[str]:
        return _LinesAsTheyAre(self.construct_transcoder())


class Store:
    def __init__(self, data_folder: Path, database_url: str | None = None) -> None:
        self.postgres = bool(database_url)
        self.where = "The PostgreSQL database" if self.postgres else f"The store {data_folder / SQLITE_FILE}"
        with self.guarded():
            if database_url:
                from batrep.domain.journal.postgres import postgres_settings

                with postgres_settings(database_url) as settings:
                    self._open(settings)
            else:
                data_folder.mkdir(parents=True, exist_ok=True, mode=0o700)
                address = (data_folder / SQLITE_FILE).resolve().as_uri()
                self._open({"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": address})

    def _open(self, settings: dict[str, str]) -> None:
        # Prefixed names win over whatever another eventsourcing program has put in the environment.
        settings = {**settings, "ORIGINATOR_ID_TYPE": "text", "CREATE_TABLE": "y"}
        self.events = _Events({f"BATREP_{name}": value for name, value in settings.items()})
        self._tracking: Any = self.events.factory.tracking_recorder()
        self._datastore = cast(Any, self._tracking).datastore
        blob = "BYTEA" if self.postgres else "BLOB"
        self.write(
            [
                ("CREATE TABLE IF NOT EXISTS batrep_settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)", ()),
                (
                    "CREATE TABLE IF NOT EXISTS batrep_photos "
                    f"(owner TEXT, hash TEXT, content {blob}, PRIMARY KEY (owner, hash))",
                    (),
                ),
            ]
        )

    def close(self) -> None:
        self.events.close()

    def append(self, events: Sequence[StoredEvent]) -> None:
        """All or nothing, and durable when it returns."""
        with self.guarded():
            self.events.save(*cast(Any, events))

    def stream(self, stream: str, after: int | None = None) -> Sequence[StoredEvent]:
        with self.guarded():
            return self.events.recorder.select_events(stream, gt=after)

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Rows that are read by column name. Parameters are marked with `?` on both databases."""
        with self.guarded(), self._datastore.transaction(commit=False) as cursor:
            cursor.execute(self._dialect(sql), parameters)
            return list(cursor.fetchall())

    def write(self, statements: Iterable[Statement], tracking: tuple[str, int] | None = None) -> None:
        """One transaction. With `tracking` it also moves a follower on, or loses the race to one that is ahead."""
        with self.guarded(), self._datastore.transaction(commit=True) as cursor:
            if tracking:
                self._tracking._insert_tracking(cursor, Tracking(*tracking))
            for sql, parameters in statements:
                cursor.execute(self._dialect(sql), parameters)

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
            raise StoreFailure(f"{self.where} {_diagnosis(error)}") from error

    def _dialect(self, sql: str) -> str:
        return sql.replace("?", "%s") if self.postgres else sql


def _diagnosis(error: Exception) -> str:
    said = " ".join(str(error).split())
    for signs, meaning in (
        (
            ("disk is full", "No space left", "disk I/O error"),
            "cannot be written: the disk is full or failing. Make room and try again",
        ),
        (("is locked", "lock timeout"), "is locked by another program. Close that program and try again"),
        (
            ("malformed", "not a database"),
            "is damaged. Keep a copy of it, and restore a backup into an empty data folder",
        ),
        (
            ("unable to open", "readonly", "Permission denied", "File exists", "Not a directory"),
            "cannot be opened for writing. Check the folder and its permissions",
        ),
        (("connection", "timeout"), "cannot be reached. Check that it is running, and try again"),
    ):
        if any(sign in said for sign in signs):
            return f"{meaning} ({said})."
    return f"failed: {said}."
