"""The facts of play. Class and field names, and the defaults, are the stored format."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal

from batrep.domain.dice import Check, Draw
from batrep.domain.fields import Point
from batrep.domain.setup import Detail

Source = Literal["stated", "measured", "default"]


class Fact:
    __slots__ = ()
    VERSION: ClassVar[int] = 1


@dataclass(frozen=True, slots=True)
class DiceRolled(Fact):
    """One roll, known as `entry.field`. `owners` says whose each face is in a roll-off or initiative."""

    field: str
    faces: tuple[int, ...]
    source: Literal["table", "service"]
    check: Check
    side: str | None = None
    owners: tuple[str, ...] = ()
    expected: int | None = None
    draw: Draw | None = None


@dataclass(frozen=True, slots=True)
class RolledOff(Fact):
    winner: str | None


@dataclass(frozen=True, slots=True)
class InitiativeSet(Fact):
    totals: dict[str, int]


@dataclass(frozen=True, slots=True)
class ActivationStarted(Fact):
    figure: str
    actions: int
    free_move: float = 0
    last_call: bool = False


@dataclass(frozen=True, slots=True)
class ActivationEnded(Fact):
    figure: str
    exhausted: bool


@dataclass(frozen=True, slots=True)
class FigureMoved(Fact):
    """`fix` corrects the map and is no move at the table. `extra_move` is what a once-a-game rule gave."""

    figure: str
    how: Literal["move", "dash", "place", "fix"]
    start: Point | None
    to: Point | None
    inches: float | None = None
    source: Source | None = None
    actions_left: int | None = None
    extra_move: float = 0


@dataclass(frozen=True, slots=True)
class Circumstance:
    """A fact that an attack rested on: `inches`, `touching`, `engaged`, `closest` or `cover`."""

    name: str
    value: bool | float | str | None
    source: Source


@dataclass(frozen=True, slots=True)
class RuleAtWork:
    """A special rule that applied. It is `decisive` if the same faces would have done otherwise without it."""

    figure: str
    name: str
    decisive: bool = False


@dataclass(frozen=True, slots=True)
class AttackMade(Fact):
    """`wounds` are those dealt, before the target's limit. A refereed attack has `checks`, which gave `dice_wounds`."""

    figure: str
    target: str
    kind: Literal["ranged", "melee"]
    result: Literal["missed", "saved", "wounded", "killed"]
    wounds: int
    checks: tuple[Check, ...] = ()
    dice_wounds: int | None = None
    extra_damage: int = 0
    circumstances: tuple[Circumstance, ...] = ()
    rules: tuple[RuleAtWork, ...] = ()
    actions: int = 0
    actions_left: int | None = None
    effect: str | None = None
    where: str | None = None
    charge: bool = False


@dataclass(frozen=True, slots=True)
class FigureWounded(Fact):
    figure: str
    wounds: int
    total: int
    by: str | None = None
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class FigureHealed(Fact):
    figure: str
    wounds: int
    total: int
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class FigureKilled(Fact):
    """`credit` is the side that the kill counts for."""

    figure: str
    by: str | None = None
    credit: str | None = None
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class FigureRevived(Fact):
    figure: str
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class StatsChanged(Fact):
    figure: str
    stats: dict[str, Any]
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class FigureEntered(Fact):
    figure: str
    at: Point | None


@dataclass(frozen=True, slots=True)
class FigureLeft(Fact):
    figure: str
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class ObjectiveMoved(Fact):
    objective: str
    start: Point | None
    to: Point
    fix: bool = False


@dataclass(frozen=True, slots=True)
class DeedDone(Fact):
    figure: str
    text: str
    target: str | None = None
    where: str | None = None


@dataclass(frozen=True, slots=True)
class NoteMade(Fact):
    text: str
    figure: str | None = None


@dataclass(frozen=True, slots=True)
class DetailChanged(Fact):
    level: Detail


@dataclass(frozen=True, slots=True)
class SpecialRuleSpent(Fact):
    figure: str
    name: str


@dataclass(frozen=True, slots=True)
class RoundScored(Fact):
    """`points` are this round's, from objectives and by hand. `held` and `guards` leave out empty objectives."""

    round: int
    points: dict[str, int]
    held: dict[str, tuple[str, ...]]
    guards: dict[str, tuple[str, ...]]
    source: Source


@dataclass(frozen=True, slots=True)
class ObjectiveVanished(Fact):
    objective: str
    at: Point | None


@dataclass(frozen=True, slots=True)
class RoundEnded(Fact):
    round: int
    last: bool = False


@dataclass(frozen=True, slots=True)
class GameEnded(Fact):
    winner: str
    how: Literal["last_round", "last_side", "called"]
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class RuleBroken(Fact):
    """Flags its entry. The message is only wording, so neither a rename nor a rewording makes it another fact."""

    code: str
    message: str = field(compare=False)
