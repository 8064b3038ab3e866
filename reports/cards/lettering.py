"""Fits words of any length into a box on a card."""

from functools import cache, lru_cache
from typing import NamedTuple

from PIL import ImageFont

from batrep.reports.typeface import FONT_FOLDER, LABEL_FAMILY, xml_text

_MEASURED_AT = 200
_LEADING = 1.22


class Face(NamedTuple):
    file: str
    attributes: str


TITLE = Face("Literata-Bold.ttf", 'font-family="Literata" font-weight="700"')
STORY = Face("Literata-Regular.ttf", 'font-family="Literata"')
LABEL = Face("FiraSansCondensed-Medium.ttf", f'font-family="{LABEL_FAMILY}" font-weight="500"')
STRONG = Face("FiraSansCondensed-Bold.ttf", f'font-family="{LABEL_FAMILY}" font-weight="700"')


class Lettering(NamedTuple):
    lines: list[str]
    face: Face
    size: int
    leading: float

    @property
    def height(self) -> float:
        return len(self.lines) * self.size * self.leading

    @property
    def width(self) -> float:
        return max((_width(line, self.face) for line in self.lines), default=0) * self.size

    def at(self, x: float, top: float, colour: str, anchor: str = "start") -> str:
        step = self.size * self.leading
        return "".join(
            f'<text x="{x:.0f}" y="{top + step * (row + 0.5) + self.size * 0.35:.0f}" font-size="{self.size}" '
            f'{self.face.attributes} fill="{colour}" text-anchor="{anchor}">{xml_text(line)}</text>'
            for row, line in enumerate(self.lines)
        )


def fitted(
    text: str, face: Face, sizes: tuple[int, int], width: float, height: float, leading: float = _LEADING
) -> Lettering:
    """As large as fits, within the largest and smallest `sizes`. What is still too long ends in an ellipsis."""
    largest, smallest = sizes
    words = text.split()
    longest = max((_width(word, face) for word in words), default=0)
    for size in (*range(largest, smallest, -2), smallest):
        lines, most = _wrapped(words, face, width / size), max(1, int(height / (size * leading)))
        if len(lines) * size * leading <= height and longest * size <= width:
            break
    if len(lines) > most:
        last = lines[most - 1]
        while last and _width(f"{last}…", face) * size > width:
            last = last[:-1]
        lines = [*lines[: most - 1], f"{last.rstrip()}…"]
    return Lettering(lines, face, size, leading)


def _wrapped(words: list[str], face: Face, room: float) -> list[str]:
    lines: list[str] = []
    for word in words:
        if lines and _width(f"{lines[-1]} {word}", face) <= room:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:
            if lines[-1] and _width(lines[-1] + letter, face) > room:
                lines.append("")
            lines[-1] += letter
    return lines


def _width(text: str, face: Face) -> float:
    return sum(_advance(letter, face) for letter in text)


@lru_cache(maxsize=4096)
def _advance(letter: str, face: Face) -> float:
    # Letters from a fallback font may be as wide as they are high.
    return 1.2 if letter > "\u2100" else _font(face).getlength(letter) / _MEASURED_AT


@cache
def _font(face: Face) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FONT_FOLDER / face.file, _MEASURED_AT)
