"""Tables that are derived from the log. They catch up when they are read, so they never slow an entry."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Protocol

from batrep.domain.chain import digest
from batrep.domain.journal.store import LostRace, Statement, Store
from batrep.domain.journal.vault import Vault

FOLLOWER = "read_models"
_BATCH = 5000


class ReadModel(Protocol):
    """Changing `tables` or `indexes` rebuilds every read model at the next start."""

    @property
    def tables(self) -> Mapping[str, str]:
        """Each table's columns, by its name."""

    @property
    def indexes(self) -> Mapping[str, str]:
        """Each index's table and columns, by its name."""

    def project(self, kind: str, key: str, position: int) -> Iterable[Statement]:
        """Makes the rows of one changed aggregate what they should be now. `position` is its first new event's."""


class ReadModels:
    def __init__(self, store: Store, vault: Vault) -> None:
        self._store, self._vault = store, vault
        self._models: list[ReadModel] = []
        self._lock = threading.Lock()

    def open(self, models: Sequence[ReadModel]) -> None:
        self._models = list(models)
        if self._vault.get(FOLLOWER) != self._schema():
            self._start_again()

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        """Rows that reflect every event stored so far."""
        self.catch_up()
        return self._store.query(sql, parameters)

    def rebuild(self) -> None:
        with self._lock:
            self._start_again()
        self.catch_up()

    def contents(self) -> dict[str, list[tuple[Any, ...]]]:
        """Every row of every read model, in a fixed order."""
        tables = (table for model in self._models for table in model.tables)
        rows = {table: [tuple(dict(row).values()) for row in self.query(f"SELECT * FROM {table}")] for table in tables}
        return {table: sorted(found, key=repr) for table, found in rows.items()}

    def catch_up(self) -> None:
        with self._lock:
            while True:
                position = self._store.position_of(FOLLOWER)
                with self._store.guarded():
                    notices = self._store.events.recorder.select_notifications(position + 1, _BATCH)
                if not notices:
                    return
                changed: dict[str, int] = {}
                for notice in notices:
                    changed.setdefault(str(notice.originator_id), notice.id)
                statements = [
                    statement
                    for stream, first in changed.items()
                    for model in self._models
                    for statement in model.project(*stream.partition(":")[::2], first)
                ]
                try:
                    self._store.write(statements, (FOLLOWER, notices[-1].id))
                except LostRace:
                    continue
                if len(notices) < _BATCH:
                    return

    def _schema(self) -> str:
        return digest([[dict(model.tables), dict(model.indexes)] for model in self._models])

    def _start_again(self) -> None:
        statements: list[Statement] = [self._store.forget(FOLLOWER)]
        for model in self._models:
            for table, columns in model.tables.items():
                statements += [(f"DROP TABLE IF EXISTS {table}", ()), (f"CREATE TABLE {table} ({columns})", ())]
            statements += [(f"CREATE INDEX {name} ON {columns}", ()) for name, columns in model.indexes.items()]
        self._store.write(statements)
        self._vault.set(FOLLOWER, self._schema())
