"""How batrep says no."""

from typing import Any

OVERRIDABLE = frozenset(
    {
        "out_of_turn",
        "exhausted",
        "wrong_dice_count",
        "wrong_result",
        "not_enough_actions",
        "out_of_range",
        "not_touching",
        "second_attack",
        "bad_dash",
        "round_not_over",
        "rule_spent",
    }
)


class Failure(Exception):
    """Something that cannot be done, with a message that is fit to show as it is."""


class Refused(Failure):
    """Input that is turned down whole. Nothing of it is stored."""

    def __init__(
        self, code: str, message: str, *, place: str | None = None, blocked_by: int | None = None, entry: int = 0
    ) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.place = place
        self.blocked_by = blocked_by
        self.entry = entry

    @property
    def overridable(self) -> bool:
        return self.code in OVERRIDABLE

    def as_json(self) -> dict[str, Any]:
        blocked = {} if self.blocked_by is None else {"blocked_by": self.blocked_by}
        return {"entry": self.entry, "code": self.code, "message": self.message, **blocked}


def counted(number: float, noun: str, plural: str | None = None) -> str:
    return f"{number:g} {noun if number == 1 else plural or noun + 's'}"
