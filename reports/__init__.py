"""Everything that is read from a game: its story, maps, audit and documents."""
