"""What a warband takes in from a side that was played: only what it lacks, so an old game never undoes an edit."""

from collections.abc import Mapping

from batrep.domain.fields import Json, Model
from batrep.domain.setup import Figure, Side
from batrep.domain.warbands.members import Member, id_for, member_of
from batrep.domain.warbands.warband import SideAdopted, Warband, add_figures, change_figure, namesakes


def has_more(warband: Warband, side: Side, ruleset: str, links: Mapping[str, str]) -> bool:
    """`links` are the members that the side's figures are known to be."""
    members = ((warband.members.get(links.get(figure.id, "")), figure) for figure in side.figures)
    return any(member is None or _stats_lacking(member, figure, ruleset) for member, figure in members)


def take_in(warband: Warband, game: str, side: Side, ruleset: str, links: Mapping[str, str]) -> list[Model]:
    """A figure with no link is the member of the same name that stayed at home, or else a new one."""
    known = {figure: member for figure, member in links.items() if member in warband.members}
    strangers = [figure for figure in side.figures if figure.id not in known]
    at_home = warband.model_copy(update={"retired": warband.retired | set(known.values())})
    adopted: dict[str, str] = {}
    taken, recruits = set(warband.members), []
    for figure, member in zip(strangers, namesakes(at_home, (each.name for each in strangers)), strict=True):
        if member is None:
            member = id_for(figure.id, taken) if figure.id in taken else figure.id
            taken.add(member)
            recruits.append({**member_of(figure, ruleset).model_dump(mode="json"), "id": member})
        adopted[figure.id] = member
    events = add_figures(warband, recruits)
    for figure in side.figures:
        had = warband.members.get(known.get(figure.id) or adopted[figure.id])
        if had and (lacking := _stats_lacking(had, figure, ruleset)):
            events += change_figure(warband, had.id, {"stats": {ruleset: {**had.stats.get(ruleset, {}), **lacking}}})
    return [*events, SideAdopted(game=game, side=side.id, members=adopted)] if adopted else events


def _stats_lacking(member: Member, figure: Figure, ruleset: str) -> Json:
    stats = Member(id=figure.id, name=member.name, stats={ruleset: figure.stats}).stats.get(ruleset, {})
    return {name: value for name, value in stats.items() if name not in member.stats.get(ruleset, {})}
