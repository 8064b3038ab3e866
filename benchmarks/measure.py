"""Timing, and talking to a server with as little overhead as possible."""

import http.client
import json
import time
from collections.abc import Callable
from statistics import median
from typing import Any, NamedTuple

from tests.support import HOST


class Ratio(NamedTuple):
    work: str
    measured: float
    baseline: float
    target: float
    unit: str = "ms"

    @property
    def met(self) -> bool:
        return self.measured <= self.baseline * self.target

    def __str__(self) -> str:
        figures = f"{self.measured:.4g} / {self.baseline:.4g} {self.unit}"
        ratio = f"{self.measured / self.baseline:>6.2f}×  (at most {self.target:g}×)"
        return f"{self.work:<48}{ratio}  {figures}{'' if self.met else '  MISSED'}"


def milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def medians(times: int, *works: Callable[[], object]) -> list[float]:
    """The works take turns, so that a busy moment falls on all of them. The first turn is a warm-up."""
    turns = [[milliseconds(work) for work in works] for _ in range(times + 1)]
    return [median(column) for column in zip(*turns[1:], strict=True)]


class Connection:
    def __init__(self, port: int, headers: dict[str, str] = HOST) -> None:
        self._connection, self._headers = http.client.HTTPConnection("127.0.0.1", port, timeout=300), headers

    def get(self, path: str) -> bytes:
        return self._ask("GET", path, None, {})

    def post(self, path: str, body: Any, key: str = "") -> Any:
        headers = {"Content-Type": "application/json", **({"Idempotency-Key": key} if key else {})}
        return json.loads(self._ask("POST", path, json.dumps(body).encode(), headers))

    def _ask(self, method: str, path: str, body: bytes | None, headers: dict[str, str]) -> bytes:
        self._connection.request(method, path, body, self._headers | headers)
        answer = self._connection.getresponse()
        content = answer.read()
        if answer.status >= 300:
            raise RuntimeError(f"{method} {path} answered {answer.status}: {content[:300]!r}")
        return content
