"""Takes an entry from the pad: it is logged if it is complete, and otherwise answered with the next question."""

from collections.abc import Iterator

from pydantic import Field

from batrep.domain.battle import Battle
from batrep.domain.fields import Flag, Json, Label, Model, Name, Whole
from batrep.domain.play import kind_of
from batrep.webapp.access import Visit
from batrep.webapp.pad.asking import question_json

_UNDO_AND_REDO = ("strike", "restore")


class Sent(Model):
    entry: Json
    key: Name
    seen: Whole | None = None
    after: Label | None = Field(None, description="The roll that has just been entered.")
    only_ask: Flag = False
    mix: Name | None = Field(None, description="The device's own value, stirred in before batrep rolls.")


class Unfinished(Exception):
    def __init__(self, question: Json) -> None:
        self.question = question


def log_or_ask(visit: Visit, sent: Sent) -> Battle:
    """The game just after the entry. Raises `Unfinished` or `Refused`, and then nothing is stored."""

    # Asked inside the transaction, so that a resend is known by its key before the game has moved on under it.
    def entries(battle: Battle) -> Iterator[Json]:
        if kind_of(sent.entry) not in _UNDO_AND_REDO:
            question = question_json(battle.state, sent.entry, sent.after)
            waits = question["roll"] or any(offer["rerolls"] for offer in question["offers"])
            if sent.only_ask or (waits and not sent.entry.get("roll")):
                raise Unfinished(question)
        if sent.mix:
            yield {"do": "mix", "value": sent.mix}
        yield sent.entry

    return visit.submit_all(entries, seen=sent.seen, key=sent.key).battle
