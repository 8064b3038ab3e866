"""Warbands: the figures that a player brings week after week, and what they have done."""
