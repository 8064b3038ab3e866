"""What this installation says about a game: its keys, the host's seat, and whether it is published or put away."""

from typing import Any

from pydantic import Field

from batrep.domain.fields import Json, Model


class KeyReplaced(Model):
    role: str


class SeatTaken(Model):
    side: str | None


class Published(Model):
    """`teaser` is the report's opening, kept here so that a list of posts need not tell each story again."""

    version: int
    slug: str
    at: str
    teaser: str = ""


class Unpublished(Model):
    pass


class PutAway(Model):
    pass


class BroughtBack(Model):
    pass


class PostedElsewhere(Model):
    """What is known of this game's post on another site, such as WordPress's ids. Never a password."""

    site: str
    post: Json


LISTING_EVENTS = (KeyReplaced, SeatTaken, Published, Unpublished, PutAway, BroughtBack, PostedElsewhere)


class Listing(Model):
    """`first_published` outlasts unpublishing, so that a game keeps its address and date."""

    key_generations: dict[str, int] = Field(default_factory=dict)
    seat: str | None = None
    published: Published | None = None
    first_published: Published | None = None
    put_away: bool = False
    posts: dict[str, Json] = Field(default_factory=dict)


def evolve_listing(listing: Listing, event: Model) -> Listing:
    changes: dict[str, Any] = {}
    match event:
        case KeyReplaced(role=role):
            changes["key_generations"] = {**listing.key_generations, role: listing.key_generations.get(role, 0) + 1}
        case SeatTaken(side=side):
            changes["seat"] = side
        case Published():
            changes.update(published=event, first_published=listing.first_published or event)
        case Unpublished():
            changes["published"] = None
        case PutAway() | BroughtBack():
            changes["put_away"] = isinstance(event, PutAway)
        case PostedElsewhere(site=site, post=post):
            changes["posts"] = {**listing.posts, site: post}
    return listing.model_copy(update=changes)
