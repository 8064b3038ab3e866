"""Dates as people write them."""

from datetime import date


def long_date(iso: str) -> str:
    """1 March 2026, from an ISO date or time. An uploaded archive's may be neither, and is then left as it is."""
    try:
        day = date.fromisoformat(iso[:10])
    except ValueError:
        return iso
    return f"{day.day} {day:%B} {day.year}"
