"""The sheet for typing up a game afterwards."""
