"""Plain HTML forms, drawn from what a ruleset declares and read back into entries and setups."""

from batrep.webapp.forms.drawing import EntryForm, entry_form
from batrep.webapp.forms.reading import fields_of, read_entry

__all__ = ["EntryForm", "entry_form", "fields_of", "read_entry"]
