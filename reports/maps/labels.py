"""Finds each label a place near what it names, clear of every other label and token."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from batrep.domain.fields import Point

# Straight below, above and beside come first, as a label there is the easiest to pair with its token.
_BEARINGS = (90, 270, 0, 180, 45, 135, 315, 225, 22, 68, 112, 158, 202, 248, 292, 338)
_DIRECTIONS = [(math.cos(math.radians(bearing)), math.sin(math.radians(bearing))) for bearing in _BEARINGS]
_DISTANCES = (2, 11, 20, 32, 46, 64, 88, 120)
_CELL = 7
_NEAR = 7


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Box":
        return cls(centre[0] - width / 2, centre[1] - height / 2, centre[0] + width / 2, centre[1] + height / 2)

    def meets(self, other: "Box", margin: float = 0) -> bool:
        return (
            self.left < other.right + margin
            and other.left < self.right + margin
            and self.top < other.bottom + margin
            and other.top < self.bottom + margin
        )

    def nearest(self, point: Point) -> Point:
        return min(max(point[0], self.left), self.right), min(max(point[1], self.top), self.bottom)


class Placed(NamedTuple):
    """`leader` joins the label to its token, where nearness alone would not say whose it is."""

    box: Box
    leader: tuple[Point, Point] | None


class Labeller:
    def __init__(self, bounds: Box) -> None:
        self._bounds = bounds
        self._tokens: list[tuple[Point, Box]] = []
        self._labels: list[Box] = []
        # What it costs to cover each small square that a line runs through.
        self._inked: dict[tuple[int, int], float] = {}

    def keep_clear(self, centre: Point, radius: float) -> None:
        self._tokens.append((centre, Box.around(centre, 2 * radius, 2 * radius)))

    def avoid_line(self, points: list[Point], cost: float = 2.5) -> None:
        for start, end in pairwise(points):
            for x, y in _along(start, end):
                self._inked[int(x // _CELL), int(y // _CELL)] = cost

    def crowding(self, centre: Point) -> int:
        return sum(math.dist(centre, other) < 45 for other, _ in self._tokens)

    def place(self, centre: Point, radius: float, width: float, height: float) -> Placed | None:
        """None where the table is too full for it."""
        best: tuple[float, Placed] | None = None
        for distance in _DISTANCES:
            if best and best[0] <= distance:
                break
            reach = Box.around(centre, 2 * (radius + distance + width), 2 * (radius + distance + height))
            tokens = [box for at, box in self._tokens if at != centre and box.meets(reach, _NEAR)]
            labels = [box for box in self._labels if box.meets(reach, 3)]
            own = Box.around(centre, 2 * radius, 2 * radius)
            for rank, (across, down) in enumerate(_DIRECTIONS):
                x = centre[0] + across * (radius + distance) + max(-1, min(1, 2 * across)) * width / 2
                y = centre[1] + down * (radius + distance) + max(-1, min(1, 2 * down)) * height / 2
                box = self._nudged_in(Box.around((x, y), width, height))
                if (
                    box.meets(own)
                    or any(box.meets(other, 1) for other in tokens)
                    or any(box.meets(other, 1) for other in labels)
                ):
                    continue
                unclear = any(box.meets(other, _NEAR) for other in tokens)
                leader = _leader(centre, radius, box) if distance > _DISTANCES[0] else None
                cost = distance + rank * 0.4 + unclear * (5 if leader else 45)
                if best and best[0] <= cost:
                    continue
                cost += self._ink_under(box) + (_crossings(leader, labels + tokens) * 12 if leader else 0)
                if best is None or cost < best[0]:
                    best = cost, Placed(box, leader)
        if best is None:
            return None
        placed = best[1]
        # Names side by side need more room than names one over the other, or they read as one.
        self._labels.append(placed.box._replace(left=placed.box.left - 6, right=placed.box.right + 6))
        self.avoid_line(list(placed.leader or ()), 25)
        return placed

    def _nudged_in(self, box: Box) -> Box:
        across = max(0, self._bounds.left - box.left) + min(0, self._bounds.right - box.right)
        down = max(0, self._bounds.top - box.top) + min(0, self._bounds.bottom - box.bottom)
        return Box(box.left + across, box.top + down, box.right + across, box.bottom + down)

    def _ink_under(self, box: Box) -> float:
        columns = range(int((box.left + 3) // _CELL), int((box.right - 3) // _CELL) + 1)
        rows = range(int((box.top + 3) // _CELL), int((box.bottom - 3) // _CELL) + 1)
        return sum(self._inked.get((column, row), 0) for column in columns for row in rows)


def _leader(centre: Point, radius: float, box: Box) -> tuple[Point, Point]:
    end = box.nearest(centre)
    share = radius / (math.dist(centre, end) or radius)
    return (centre[0] + (end[0] - centre[0]) * share, centre[1] + (end[1] - centre[1]) * share), end


def _along(start: Point, end: Point) -> Iterator[Point]:
    steps = max(1, int(math.dist(start, end) / 4))
    for step in range(steps + 1):
        yield start[0] + (end[0] - start[0]) * step / steps, start[1] + (end[1] - start[1]) * step / steps


def _crossings(line: tuple[Point, Point], boxes: list[Box]) -> int:
    return sum(box.left < x < box.right and box.top < y < box.bottom for x, y in _along(*line) for box in boxes)
