"""The rules and the record of a game, with no knowledge of pages or reports."""
