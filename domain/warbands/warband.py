"""The warband aggregate. The events' class and field names are the stored format."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from pydantic import Field

from batrep.domain import limits
from batrep.domain.fields import Id, Json, Label, Model, Name, plain, validated
from batrep.domain.listing import BroughtBack, PutAway
from batrep.domain.refusal import Refused
from batrep.domain.warbands.members import CODE, Member, id_for, read_member, tidy


class Named(Model):
    name: Name
    player: Label | None = None


class FigureAdded(Model):
    figure: Member


class FigureChanged(Model):
    figure: Member


class FigureRetired(Model):
    figure: Id


class FigureRecalled(Model):
    figure: Id


class SideAdopted(Model):
    """Figures that fought with no link to this warband count as its own. `members` is by their ids in the game."""

    game: Id
    side: Id
    members: dict[Id, Id]


WARBAND_EVENTS = (Named, FigureAdded, FigureChanged, FigureRetired, FigureRecalled, SideAdopted, PutAway, BroughtBack)


class Warband(Model):
    """A retired figure stays in `members`, so that its career is kept and its id is never given to another."""

    name: str = ""
    player: str | None = None
    members: dict[str, Member] = Field(default_factory=dict)
    retired: frozenset[str] = frozenset()
    adopted: tuple[SideAdopted, ...] = ()
    put_away: bool = False

    @property
    def exists(self) -> bool:
        return bool(self.name)

    @property
    def figures(self) -> list[Member]:
        return [member for member in self.members.values() if member.id not in self.retired]

    @property
    def portraits(self) -> set[str]:
        return {member.portrait for member in self.members.values() if member.portrait}

    @property
    def usual_ruleset(self) -> str | None:
        """The one that most of its figures have stats for."""
        counts = Counter(ruleset for member in self.figures for ruleset in member.stats)
        return max(counts, key=counts.__getitem__, default=None)

    def member(self, member: str) -> Member:
        if member not in self.members:
            raise Refused("not_found", f"{self.name} has no such figure.")
        return self.members[member]


def evolve_warband(warband: Warband, event: Model) -> Warband:
    changes: dict[str, Any] = {}
    match event:
        case Named():
            changes.update(name=event.name, player=event.player)
        case FigureAdded() | FigureChanged():
            changes["members"] = {**warband.members, event.figure.id: event.figure}
        case FigureRetired():
            changes["retired"] = warband.retired | {event.figure}
        case FigureRecalled():
            changes["retired"] = warband.retired - {event.figure}
        case SideAdopted():
            changes["adopted"] = (*warband.adopted, event)
        case PutAway() | BroughtBack():
            changes["put_away"] = isinstance(event, PutAway)
    return warband.model_copy(update=changes)


def name_it(name: str, player: str | None = None) -> Named:
    if not tidy(name):
        raise Refused(CODE, "Give the warband a name.", place="name")
    return validated(Named, plain({"name": tidy(name), "player": tidy(player or "") or None}, CODE), CODE)


def add_figures(warband: Warband, figures: Sequence[Json]) -> list[Model]:
    """A figure that brings no id, or one that is taken, gets one from its name."""
    _check_room(warband, len(figures))
    taken = set(warband.members)
    events: list[Model] = []
    for raw in figures:
        key = raw["id"] if raw.get("id") and raw["id"] not in taken else id_for(raw.get("name", ""), taken)
        taken.add(key)
        events.append(FigureAdded(figure=read_member({**raw, "id": key})))
    return events


def change_figure(warband: Warband, member: str, changes: Json) -> list[Model]:
    """Only the lines of `stats` that are given change."""
    before = warband.member(member)
    stats = {**before.stats, **changes.get("stats", {})}
    changed = read_member({**before.model_dump(mode="json"), **changes, "stats": stats})
    return [] if changed == before else [FigureChanged(figure=changed)]


def retire_figure(warband: Warband, member: str, retired: bool) -> list[Model]:
    if retired == (warband.member(member).id in warband.retired):
        return []
    _check_room(warband, 0 if retired else 1)
    return [FigureRetired(figure=member) if retired else FigureRecalled(figure=member)]


def namesakes(warband: Warband, names: Iterable[str]) -> list[str | None]:
    """The figure that has each name, if any. Figures that share a name are matched in order."""
    free: dict[str, list[str]] = {}
    for member in reversed(warband.figures):
        free.setdefault(member.name.casefold(), []).append(member.id)
    return [free[name].pop() if free.get(name) else None for name in map(str.casefold, names)]


def merge_figures(warband: Warband, figures: Sequence[Json]) -> list[Model]:
    """Figures with a name that the warband has change in what they give, and the others are added."""
    events: list[Model] = []
    new = []
    for raw, member in zip(figures, namesakes(warband, (raw["name"] for raw in figures)), strict=True):
        if member is None:
            new.append(raw)
        else:
            had = warband.members[member].stats
            stats = {ruleset: {**had.get(ruleset, {}), **line} for ruleset, line in raw.get("stats", {}).items()}
            events += change_figure(warband, member, {**raw, "stats": stats})
    return events + add_figures(warband, new)


def _check_room(warband: Warband, more: int) -> None:
    if len(warband.figures) + more > limits.FIGURES:
        raise Refused("over_limit", f"A warband holds at most {limits.FIGURES} figures.")
