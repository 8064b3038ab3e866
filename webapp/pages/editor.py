"""The report's editor: its paragraphs, its title and framing, and the names in it."""

import math
import re
from collections.abc import Callable

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from batrep.domain.battle import Battle
from batrep.domain.chain import digest
from batrep.domain.fields import Json
from batrep.domain.refusal import Refused
from batrep.reports.document import is_framing
from batrep.reports.formats import LENGTHS
from batrep.reports.prose import as_markdown, passages_of
from batrep.reports.story import Paragraph, tell
from batrep.webapp import editing
from batrep.webapp.access import Visit, game_route
from batrep.webapp.errors import status_of
from batrep.webapp.forms.sending import form_key

blueprint = Blueprint("editor", __name__, url_prefix="/games/<game>/report/edit")
_PARAGRAPHS_A_PAGE = 80


@blueprint.route("", methods=["GET", "POST"])
@game_route("write")
def page(visit: Visit) -> ResponseReturnValue:
    def context() -> Json:
        story = tell(visit.battle, with_hidden=True).paragraphs
        pages = max(1, math.ceil(len(story) / _PARAGRAPHS_A_PAGE))
        number = min(editing.whole(request.args.get("page")) or 1, pages)
        rows = [(index, index // _PARAGRAPHS_A_PAGE + 1, told, _key(told)) for index, told in enumerate(story)]
        return {
            "rows": [row for row in rows if row[1] == number],
            "to_review": [row for row in rows if row[2].needs_review],
            "page": number,
            "pages": pages,
            "lengths": LENGTHS,
            "passages_of": passages_of,
            "as_markdown": as_markdown,
            "is_framing": is_framing,
        }

    return _edited(visit, "story", editing.story_entry, context)


@blueprint.route("/title", methods=["GET", "POST"])
@game_route("write")
def front(visit: Visit) -> ResponseReturnValue:
    photos = [photo.details for photo in visit.battle.record.photos.values() if not photo.hidden]
    context = {"values": editing.front_values(visit.battle), "photos": photos}
    return _edited(visit, "front", editing.front_entry, lambda: context)


@blueprint.route("/names", methods=["GET", "POST"])
@game_route("write")
def names(visit: Visit) -> ResponseReturnValue:
    return _edited(visit, "names", editing.rename_entry, lambda: {"values_of": editing.name_values})


def _edited(
    visit: Visit, name: str, read: Callable[[Battle, editing.Form], Json | None], context: Callable[[], Json]
) -> ResponseReturnValue:
    """Shows a page of the editor, or saves its form. A refused form is shown again as it was typed."""
    form, refused = request.form, None
    seen = editing.whole(form.get("seen"))
    if request.method == "POST":
        try:
            if entry := read(visit.battle if seen is None else visit.battle.as_known_at(seen), form):
                visit.submit(entry, key=digest([form["once"], entry]) if form.get("once") else None)
        except Refused as error:
            refused = error
        else:
            # Most forms come back to their own place, far below any message.
            place = form.get("place", "") if re.fullmatch(r"[\w-]{1,60}", form.get("place", ""), re.ASCII) else None
            if not place:
                flash("Saved." if entry else "Nothing was changed.", "success" if entry else "info")
            number = editing.whole(request.args.get("page"))
            return redirect(url_for(str(request.endpoint), game=visit.id, page=number, _anchor=place), 303)
    shown = render_template(
        f"web/editor/{name}.html",
        refused=refused,
        typed=form,
        once=form_key(),
        seen=visit.battle.version if seen is None else seen,
        **context(),
    )
    return shown, status_of(refused) if refused else 200


def _key(told: Paragraph) -> str:
    """Names a paragraph wherever it may have moved to."""
    return digest([told.anchor.model_dump(mode="json"), told.edit, told.markdown])[:12]
