"""A game's report as an article for batrep's own pages, with the entries and dice behind each paragraph."""

from collections import defaultdict
from functools import partial
from typing import NamedTuple

from flask import current_app, get_template_attribute, request, url_for
from markupsafe import Markup

from batrep.domain.battle import Battle
from batrep.domain.record_entries import StoryLength
from batrep.reports.blocks import Document, Text
from batrep.reports.describe import describe_step
from batrep.reports.document import compose
from batrep.reports.links import Links, public_links
from batrep.reports.roll_list import rolls_of
from batrep.webapp.access import Visit
from batrep.webapp.context import journal, settings
from batrep.webapp.recent import Recent

_ENTRIES_SHOWN = 24
_CHARACTERS_KEPT = 16_000_000
_TOOLS = Markup("<!-- tools -->")


class _Article(NamedTuple):
    markup: Markup
    to_review: int


_articles: Recent[_Article] = Recent(_CHARACTERS_KEPT, lambda each: len(each.markup))


def held_photos(visit: Visit) -> frozenset[str]:
    """A published version may name a photo that has since been taken down."""
    return frozenset(journal().photos.held(visit.id) if visit.battle.record.named_photos else ())


def links_for_file(visit: Visit) -> Links:
    return public_links(settings().base_url, visit.id, visit.listing)


def document_for_file(visit: Visit, length: StoryLength | None = None) -> Document:
    """The document for anything that leaves batrep."""
    photo = partial(journal().photos.get, visit.id)
    return compose(visit.battle, photo, links_for_file(visit), length=length, held=held_photos(visit))


def article(visit: Visit, length: StoryLength | None = None, tools: str = "") -> Markup:
    """`tools` is markup to go under the title."""
    return _kept(visit, length).markup.replace(_TOOLS, tools, 1)


def edits_to_review(visit: Visit, length: StoryLength | None = None) -> int:
    return _kept(visit, length).to_review


def _kept(visit: Visit, length: StoryLength | None) -> _Article:
    """An article is the same for every caller, and is kept until the game changes."""
    held = held_photos(visit)
    key = (request.script_root, visit.id, visit.battle.head, held, length)
    return _articles.get(key, lambda: _rendered(visit, length, held))


def _rendered(visit: Visit, length: StoryLength | None, held: frozenset[str]) -> _Article:
    battle = visit.battle
    links = Links(url_for("report.page", game=visit.id).removesuffix("/report"))
    document = compose(battle, partial(journal().photos.get, visit.id), links, length=length, held=held)
    steps = {step.number: step for step in battle.play}
    moments = _moments(battle, document)
    draw = get_template_attribute("web/report/behind.html", "behind")

    def behind(text: Text) -> Markup:
        cited = [steps[number] for number in text.entries if number in steps]
        shown = [(step.number, describe_step(step), list(rolls_of(step))) for step in cited[-_ENTRIES_SHOWN:]]
        return Markup(draw(visit.id, moments[id(text)], shown, len(cited) - len(shown)))

    def photo_url(name: str, small: bool) -> str:
        return url_for("photos.file", game=visit.id, photo=name, size="small" if small else None)

    template = current_app.jinja_env.get_template("report/article.html")
    markup = template.render(document=document, behind=behind, photo_url=photo_url, tools=_TOOLS)
    return _Article(Markup(markup), document.to_review)


def _moments(battle: Battle, document: Document) -> dict[int, list[int]]:
    """The entries that each paragraph stands for: its own, those it is first to cite, and untold ones after them."""
    tellers: dict[int, Text] = {}
    openers: dict[int | None, Text] = {}
    sections = sorted(document.sections, key=lambda section: section.round is None)
    texts = [(section.round, block) for section in sections for block in section.blocks if isinstance(block, Text)]
    for in_round, text in texts:
        openers.setdefault(in_round, text)
        if in_round or text.kind == "note":
            tellers.setdefault(text.moment, text)
    for in_round, text in texts:
        for number in text.entries if in_round else ():
            tellers.setdefault(number, text)
    moments: dict[int, list[int]] = defaultdict(list)
    teller, round_ = openers[None], 0
    for step in battle.play:
        if step.round != round_:
            teller, round_ = openers.get(step.round, teller), step.round
        teller = tellers.get(step.number, teller)
        moments[id(teller)].append(step.number)
    return moments
