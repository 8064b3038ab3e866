"""Measures and escapes the text of drawings, in the bundled fonts."""

import re
from functools import cache, lru_cache
from html import escape
from importlib import resources
from pathlib import Path

from PIL import ImageFont

FONT_FOLDER = Path(str(resources.files("batrep.templates"))) / "report" / "fonts"
LABEL_FAMILY = "Fira Sans Condensed"

_MEASURED_AT = 200
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Past this, letters come from a fallback font, and may be as wide as they are high.
_LAST_BUNDLED_LETTER = "\u2e7f"


def text_width(text: str, size: float, bold: bool = False) -> float:
    """The width of a line in the label font, in the units of `size`."""
    return sum(_advance(letter, bold) for letter in text) * size


def shortened(text: str, size: float, width: float, bold: bool = False) -> str:
    """One line of at most that width, ending in an ellipsis where it was cut."""
    line = " ".join(text.split())
    if text_width(line, size, bold) <= width:
        return line
    room = width - text_width("…", size, bold)
    for length, letter in enumerate(line):
        room -= _advance(letter, bold) * size
        if room < 0:
            return line[:length].rstrip() + "…"
    return line


def xml_text(text: str) -> str:
    """Fit for the text or an attribute of an SVG."""
    return escape(_NOT_XML.sub("", text))


@lru_cache(maxsize=4096)
def _advance(letter: str, bold: bool) -> float:
    return 1.2 if letter > _LAST_BUNDLED_LETTER else _font(bold).getlength(letter) / _MEASURED_AT


@cache
def _font(bold: bool) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FOLDER / f"FiraSansCondensed-{'Bold' if bold else 'Medium'}.ttf", _MEASURED_AT)
