"""The bytes of photos. Each game or warband owns its copy, so taking one down touches no other."""

import hashlib
from collections.abc import Iterable

from batrep.domain.journal.store import Statement, Store


class Photos:
    def __init__(self, store: Store) -> None:
        self._store = store

    def put(self, owner: str, content: bytes) -> str:
        """Keeps the bytes and gives their hash, which an entry can then name."""
        digest = hashlib.sha256(content).hexdigest()
        self._store.write(
            [("INSERT INTO batrep_photos VALUES (?, ?, ?) ON CONFLICT DO NOTHING", (owner, digest, content))]
        )
        return digest

    def get(self, owner: str, digest: str) -> bytes | None:
        rows = self._store.query("SELECT content FROM batrep_photos WHERE owner = ? AND hash = ?", (owner, digest))
        return bytes(rows[0]["content"]) if rows else None

    def held(self, owner: str) -> set[str]:
        return {row["hash"] for row in self._store.query("SELECT hash FROM batrep_photos WHERE owner = ?", (owner,))}

    def erase(self, owner: str, digests: Iterable[str]) -> None:
        self._store.write(self.erasing(owner, digests))

    def erasing(self, owner: str, digests: Iterable[str]) -> list[Statement]:
        # SQLite would otherwise leave the bytes in its free pages.
        overwrite: list[Statement] = [] if self._store.postgres else [("PRAGMA secure_delete = ON", ())]
        delete = "DELETE FROM batrep_photos WHERE owner = ? AND hash = ?"
        return [*overwrite, *((delete, (owner, digest)) for digest in digests)]
