"""Where games are kept. This package alone knows eventsourcing and the database."""

from batrep.domain.journal.journal import Journal
from batrep.domain.journal.store import StoreFailure

__all__ = ["Journal", "StoreFailure"]
