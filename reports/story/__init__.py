"""The narrator: a game's standing play, told as a story. See docs/story.md."""

from batrep.domain.battle import Battle
from batrep.domain.events import FigureKilled, NoteMade, RoundScored
from batrep.domain.record_entries import Anchor, ParagraphKind, StoryLength
from batrep.reports.describe import describe_step
from batrep.reports.story.model import FigureOfTheMatch, Paragraph, Story, story_json

__all__ = ["FigureOfTheMatch", "Paragraph", "Story", "story_json", "tell"]


def tell(battle: Battle, length: StoryLength | None = None, *, with_hidden: bool = False) -> Story:
    told: list[Paragraph] = []

    def add(number: int | None, kind: ParagraphKind, text: str, *entries: int, markdown: bool = False) -> None:
        anchor = Anchor(round=number, kind=kind, entries=entries)
        edits = battle.record.edits.items()
        edit = next((key for key, each in edits if each.anchor == anchor and each.action != "add"), None)
        if edit is None:
            told.append(Paragraph(number, kind, text, entries, anchor, markdown))
        elif (own := battle.record.edits[edit].text) or with_hidden:
            told.append(Paragraph(number, kind, own or text, entries, anchor, bool(own), edit, not own, False, text))
        for key, each in edits:
            if each.anchor == anchor and each.action == "add":
                told.append(Paragraph(number, kind, each.text or "", (), anchor, True, key))

    if battle.setup.intro:
        add(None, "intro", battle.setup.intro, markdown=True)
    add(None, "intro", " against ".join(battle.setup.side_names.values()) + ".", 0)
    best = None
    for step in battle.play:
        if note := step.first(NoteMade):
            add(step.round, "note", note.text, step.number)
        elif kill := step.first(FigureKilled):
            add(step.round, "beat", describe_step(step), step.number)
            best = best or (kill.by and FigureOfTheMatch(kill.by, "Drew first blood.", (step.number,))) or None
        elif step.first(RoundScored):
            line = ", ".join(f"{battle.setup.side_name(side)} {total}" for side, total in step.after.score.items())
            add(step.round, "score", line + ".", step.number)
    if battle.record.telling.afterword:
        add(None, "outro", battle.record.telling.afterword, markdown=True)
    return Story(battle.setup.shown_title, tuple(told), best)
