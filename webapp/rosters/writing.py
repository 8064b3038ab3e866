"""A warband's figures as CSV that reads back the same."""

import json
from collections.abc import Sequence
from contextlib import suppress

from batrep.domain.refusal import Refused
from batrep.domain.rulesets import latest_rulesets
from batrep.domain.warbands.members import NOTHING, Member, stat_headings
from batrep.reports.spreadsheet import Cell, csv_bytes
from batrep.webapp.example_warbands import shipped_rules
from batrep.webapp.rosters import cells
from batrep.webapp.rosters.columns import columns_of
from batrep.webapp.rosters.sheet import Row

_DETAILS = ("Epithets", "Pronouns", "Ranged weapon", "Melee weapon", "Base", "Special rules")


def roster_csv(members: Sequence[Member]) -> bytes:
    stats = [(name, *heading) for name in latest_rulesets() for heading in stat_headings(members, name)]
    rows: list[list[Cell]] = [["Name", *_headings(stats), *_DETAILS]]
    for member in members:
        rows.append(
            [
                member.name,
                *(member.stats.get(ruleset, {}).get(stat) for ruleset, stat, _ in stats),
                _epithets(member),
                member.pronouns,
                member.ranged_weapon,
                member.melee_weapon,
                cells.base_text(member.base),
                _rules(member),
            ]
        )
    return csv_bytes(rows)


def _headings(stats: list[tuple[str, str, str]]) -> list[str]:
    """Bare labels where they would be read back as these stats, and otherwise each with its ruleset."""
    labels = [label for _, _, label in stats]
    with suppress(Refused):
        columns, _ = columns_of(Row(1, ["Name", *labels, *_DETAILS]))
        if [(column.ruleset, column.stat) for column in columns if column.stat] == [stat[:2] for stat in stats]:
            return labels
    return [f"{label} ({ruleset})" for ruleset, _, label in stats]


def _epithets(member: Member) -> str:
    words = "; ".join(member.epithets)
    with suppress(ValueError):
        if not words or (cells.epithets(words) == list(member.epithets) and words.casefold() not in NOTHING):
            return words
    return json.dumps(member.epithets, ensure_ascii=False)


def _rules(member: Member) -> str:
    if all(shipped_rules().get(rule.name) == rule for rule in member.rules):
        return "; ".join(rule.name for rule in member.rules)
    rules = [rule.model_dump(mode="json", exclude_defaults=True) for rule in member.rules]
    return json.dumps(rules, ensure_ascii=False)
