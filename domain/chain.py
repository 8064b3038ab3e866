"""Events as they are stored and archived: canonical JSON lines, each hashed with the one before."""

import hashlib
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import rfc8785
from pydantic import TypeAdapter
from pydantic_core import from_json

from batrep.domain import events, record_events
from batrep.domain.events import Fact
from batrep.domain.fields import Json, shown
from batrep.domain.refusal import Refused

FACT_TYPES: dict[str, type[Fact]] = {
    name: kind
    for module in (events, record_events)
    for name, kind in vars(module).items()
    if isinstance(kind, type) and issubclass(kind, Fact) and "__dataclass_fields__" in vars(kind)
}

# Turns the data of (type, v) into that of v + 1. It happens in memory only: a stored line never changes.
UPCASTS: dict[tuple[str, int], Callable[[Json], Json]] = {}


class Event(NamedTuple):
    seq: int
    entry: int
    at: str
    by: str
    fact: Fact
    hash: str
    line: bytes


def digest(value: Any) -> str:
    return hashlib.sha256(rfc8785.dumps(value)).hexdigest()


def chained(facts: Iterable[Fact], after: Event | None, entry: int, at: str, by: str) -> list[Event]:
    """One entry's facts as the events that follow `after`."""
    seq, prev = (after.seq, after.hash) if after else (0, "")
    made = []
    for fact in facts:
        seq += 1
        name = type(fact).__name__
        data = _adapter(type(fact)).dump_python(fact, mode="json", exclude_defaults=True)
        # Keys sort as at, by, data, entry, hash, prev, seq, type, v: the hash goes between these two halves.
        start = rfc8785.dumps({"at": at, "by": by, "data": data, "entry": entry})[:-1]
        end = f',"prev":"{prev}","seq":{seq},"type":"{name}","v":{fact.VERSION}}}'.encode()
        prev = hashlib.sha256(start + end).hexdigest()
        # Reading the line back makes the live game the very game that is loaded later.
        made.append(read_line(start + f',"hash":"{prev}"'.encode() + end))
    return made


def read_line(line: bytes) -> Event:
    fields = from_json(line)
    name, version, data = fields["type"], fields["v"], fields["data"]
    kind = FACT_TYPES.get(name)
    if kind is None or version != kind.VERSION:
        while (name, version) in UPCASTS:
            data, version = UPCASTS[name, version](data), version + 1
        if kind is None or version != kind.VERSION:
            raise Refused(
                "newer_format",
                f"Event {shown(fields['seq'])} is version {shown(fields['v'])} of {shown(name)}, which this batrep "
                "does not know. It was probably written by a newer one: upgrade batrep to open this game.",
            )
    fact = _adapter(kind).validator.validate_python(data)
    return Event(fields["seq"], fields["entry"], fields["at"], fields["by"], fact, fields["hash"], line)


_adapters: dict[type[Fact], TypeAdapter[Fact]] = {}


def _adapter(kind: type[Fact]) -> TypeAdapter[Fact]:
    """Made when first needed, so that starting up is quick."""
    return _adapters.get(kind) or _adapters.setdefault(kind, TypeAdapter(kind))
