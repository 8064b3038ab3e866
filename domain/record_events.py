"""The facts about the record: what was submitted, corrected, contested and told."""

from dataclasses import dataclass
from typing import Literal

from batrep.domain.events import Fact
from batrep.domain.fields import Json
from batrep.domain.record_entries import Anchor, Outcome
from batrep.domain.setup import Setup


class RecordFact(Fact):
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Request:
    """Digests of an idempotency key with its caller, and of the body that came with it."""

    key: str
    body: str


@dataclass(frozen=True, slots=True)
class EntryLogged(RecordFact):
    """Every entry's first event. `played` is a play entry with the faces that batrep rolled for it."""

    submitted: Json
    played: Json | None = None
    request: Request | None = None


@dataclass(frozen=True, slots=True)
class GameSetUp(RecordFact):
    """The setup, at the start or as revised."""

    setup: Setup


@dataclass(frozen=True, slots=True)
class EntryStruck(RecordFact):
    number: int


@dataclass(frozen=True, slots=True)
class EntryRestored(RecordFact):
    number: int


@dataclass(frozen=True, slots=True)
class EntryInserted(RecordFact):
    """Gives this entry's number a place in the play: before another, or at the end."""

    before: int | None


@dataclass(frozen=True, slots=True)
class EntryRefereed(RecordFact):
    """The facts that follow are all of entry `number`'s, and supersede those that it had."""

    number: int
    played: Json


@dataclass(frozen=True, slots=True)
class DiceCommitted(RecordFact):
    commitment: str


@dataclass(frozen=True, slots=True)
class DiceMixed(RecordFact):
    mix: str


@dataclass(frozen=True, slots=True)
class ContestRaised(RecordFact):
    side: str
    entry: int
    field: str | None = None
    reason: str | None = None
    photo: str | None = None


@dataclass(frozen=True, slots=True)
class ContestSettled(RecordFact):
    contest: int
    outcome: Outcome
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class RecordAttested(RecordFact):
    side: str
    head: str
    seq: int


@dataclass(frozen=True, slots=True)
class GameSealed(RecordFact):
    secrets: dict[str, str]


@dataclass(frozen=True, slots=True)
class Renamed(RecordFact):
    changes: Json
    side: str | None = None
    figure: str | None = None


@dataclass(frozen=True, slots=True)
class TellingChanged(RecordFact):
    changes: Json


@dataclass(frozen=True, slots=True)
class StoryEdited(RecordFact):
    action: Literal["rewrite", "hide", "add"]
    anchor: Anchor
    text: str | None = None


@dataclass(frozen=True, slots=True)
class StoryEditDropped(RecordFact):
    edit: int


@dataclass(frozen=True, slots=True)
class PhotoAdded(RecordFact):
    photo: str
    caption: str | None = None
    round: int | None = None
    entry: int | None = None
    width: int | None = None
    height: int | None = None
    taken_at: str | None = None


@dataclass(frozen=True, slots=True)
class PhotoEdited(RecordFact):
    photo: str
    changes: Json


@dataclass(frozen=True, slots=True)
class PhotoTakenDown(RecordFact):
    photo: str
