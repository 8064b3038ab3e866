"""Puts a game on the installation's own blog."""

from batrep.domain.battle import Battle
from batrep.domain.journal import Journal
from batrep.reports.document import compose
from batrep.reports.posts.outline import teaser


def pin(journal: Journal, game: str, battle: Battle) -> str:
    """Publishes this version, and gives the post's slug."""
    published = journal.blog.publish(game, battle, teaser(compose(battle))).published
    assert published is not None
    return published.slug


def publish_if_wanted(journal: Journal, game: str, battle: Battle) -> None:
    """For a game that has just finished. One that the host has ever published or put away is the host's business."""
    if journal.blog.publishes_finished_games and not journal.listings.get(game).put_away:
        journal.blog.publish(game, battle, teaser(compose(battle)), first_time_only=True)
