"""Rosters: a warband's figures as the rows of a spreadsheet."""

from batrep.webapp.rosters.reading import Roster, name_from_file, read_roster
from batrep.webapp.rosters.sheet import ROSTER_BYTES
from batrep.webapp.rosters.writing import roster_csv

__all__ = ["ROSTER_BYTES", "Roster", "name_from_file", "read_roster", "roster_csv"]
