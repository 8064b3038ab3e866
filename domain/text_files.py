"""Text and JSON as people's programs save them."""

import codecs
import json
from typing import Any

from batrep.domain import limits
from batrep.domain.fields import shown
from batrep.domain.refusal import Refused


def decoded(content: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32 with or without a byte-order mark, or else Windows-1252."""
    encoding = json.detect_encoding(content)
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        # A file that has some UTF-8 in it is damaged UTF-8, and would only be misread as anything else.
        if encoding == "utf-8" and content.decode(errors="ignore").isascii():
            try:
                return codecs.decode(content, "cp1252")
            except UnicodeDecodeError:
                pass
        line = content.count(b"\n", 0, error.start) + 1
        raise ValueError(f"line {line} is not text in a known encoding; save the file as UTF-8") from None


def parsed_json(content: bytes, code: str, what: str) -> Any:
    try:
        return json.loads(decoded(content), object_pairs_hook=_no_repeats)
    except json.JSONDecodeError as error:
        near = error.doc[max(0, error.pos - 20) : error.pos + 20].strip()
        where = f"line {error.lineno}, column {error.colno}" + (f", near {near!a}" if near else "")
        cause = (
            f"is not valid JSON at {where}: {error.msg.lower().removesuffix(' at')}"
            if error.doc.strip()
            else "is empty"
        )
    except RecursionError:
        cause = f"is nested more than {limits.NESTING} deep"
    except ValueError as error:
        cause = f"cannot be read: {str(error).split(': value has')[0]}"
    raise Refused(code, f"{what} {cause}.")


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen: set[str] = set()
        for name, _ in pairs:
            if name in seen:
                raise ValueError(f"one object has the field {shown(name)} twice")
            seen.add(name)
    return fields
