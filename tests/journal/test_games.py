import pytest

from batrep.domain.journal.games import NoSuchGame
from batrep.domain.listing import BroughtBack, PutAway
from batrep.domain.refusal import Refused
from batrep.domain.standing import state_json
from tests.simulate import simulate
from tests.support import small_game

pytestmark = pytest.mark.both_stores
NOTE = {"do": "note", "text": "Tea."}


def stored(journal):
    return [tuple(vars(each).values()) for each in journal.store.events.recorder.select_notifications(1, 10**6)]


@pytest.mark.parametrize("seed", range(4))
def test_the_stored_events_fold_to_the_live_state_after_every_entry(journal, seed):
    played = simulate(seed, untidy=0.25, figures=2, most=90, detail=("dice", "highlights")[seed == 3])
    game = journal.games.create({**played, "entries": []})
    for entry in played["entries"]:
        live, loaded = journal.games.submit(game, entry).battle, journal.games.load(game)
        assert (loaded.state, state_json(loaded), loaded.head) == (live.state, state_json(live), live.head)
    assert loaded.play == live.play


def test_events_are_only_ever_added_and_a_refusal_adds_none(journal):
    played = simulate(7, "skirmash", untidy=0.3, figures=2, most=60)
    game = journal.games.create({**played, "entries": []})
    for entry in played["entries"]:
        before = stored(journal)
        with pytest.raises(Refused):
            journal.games.submit_all(game, [entry, {"do": "place", "figure": "nobody", "to": [1, 1]}])
        assert stored(journal) == before
        journal.games.submit(game, entry)
        assert stored(journal)[: len(before)] == before


def test_a_game_file_is_stored_whole_or_not_at_all(journal):
    with pytest.raises(Refused) as refused:
        journal.games.create(small_game(entries=[NOTE, {"do": "move", "inches": 1}]))
    assert (refused.value.entry, stored(journal)) == (2, [])


def test_two_processes_see_each_others_entries_and_keys(journal, settings):
    other = settings.open_journal()
    game = journal.games.create(small_game())
    assert other.games.submit(game, NOTE, key="once").number == 1
    assert journal.games.submit(game, NOTE).number == 2
    repeat = journal.games.submit(game, NOTE, key="once")
    assert (repeat.number, repeat.repeat, repeat.battle.version, other.games.get(game).version) == (1, True, 1, 2)
    old = journal.keys.of(game, "red")
    assert journal.keys.holder(old).side == "red"
    new = other.keys.replace(game, "red")
    assert (journal.keys.holder(old), journal.keys.holder(new).side) == (None, "red")
    other.close()


def test_a_lost_race_is_decided_again(journal, settings):
    other = settings.open_journal()
    game = journal.games.create(small_game())
    rivals = [{"do": "finish"}]

    def overtaken(battle):
        if rivals:
            other.games.submit(game, rivals.pop())
        return [{"do": "deed", "figure": "a", "text": "waved"}]

    with pytest.raises(Refused, match="has ended"):
        journal.games.submit_all(game, overtaken)
    other.close()


def test_an_archive_imports_line_for_line_and_plays_on_under_a_new_commitment(journal):
    game = journal.games.create(small_game())
    roll = {"do": "roll", "side": "red", "purpose": "Luck", "count": 30, "roll": True}
    journal.games.submit(game, roll)
    archive = journal.games.archive(game)
    twin = journal.games.import_file(archive)
    assert twin != game
    assert journal.games.archive(twin) == archive

    faces = [journal.games.submit(each, roll).battle.play[-1].played["dice"] for each in (game, twin)]
    assert faces[0] != faces[1]
    journal.games.submit_all(twin, [{"do": "finish"}, {"do": "seal"}])
    verified = journal.games.verify(twin)
    first, second = verified.battle.record.commitments
    # The first secret is still in use by the game that was exported.
    assert (verified.rolls_checked, verified.unchecked, list(verified.battle.record.sealed.secrets)) == (
        1,
        {first: ["1.dice"]},
        [second],
    )


def test_a_photo_must_be_uploaded_and_is_gone_when_taken_down(journal):
    game, other = journal.games.create(small_game()), journal.games.create(small_game())
    photo = journal.photos.put(game, b"pixels")
    with pytest.raises(Refused, match="not been uploaded"):
        journal.games.submit(other, {"do": "photo", "photo": photo})
    journal.games.submit(game, {"do": "photo", "photo": photo})
    twin = journal.games.import_file(journal.games.archive(game))
    journal.games.submit(game, {"do": "take_down", "photo": photo})
    assert (journal.photos.get(game, photo), journal.photos.get(twin, photo)) == (None, b"pixels")
    assert journal.games.verify(game).battle.record.photos == {}


@pytest.mark.parametrize("game", ["aaaaaaaaaa", "", "nul\x00", "game:x", "' OR 1=1 --"])
def test_an_unknown_id_is_no_game(journal, game):
    with pytest.raises(NoSuchGame):
        journal.games.get(game)


def test_the_catalogue_searches_and_pages_and_survives_a_rebuild(journal):
    games = [journal.games.create(small_game(title=title)) for title in ("Zoë’s raid", "100% luck", "Raid_2", "Кощей")]
    journal.games.submit(games[0], {"do": "finish", "winner": "red"})
    journal.listings.add(games[1], PutAway(), BroughtBack())
    journal.listings.add(games[3], PutAway())

    def found(**query):
        return [games.index(game["id"]) for game in journal.catalogue.page(**query).games]

    assert (found(), found(put_away=True, search="КОЩЕЙ")) == ([2, 1, 0], [3])
    assert [found(search=words) for words in ("RAID zoe", "%", "_", "'; --\x00")] == [[0], [1], [2], []]
    first = journal.catalogue.page(size=2)
    assert (found(size=2, before=first.next), journal.catalogue.page(size=3).next) == ([0], None)
    before = journal.read_models.contents()
    journal.read_models.rebuild()
    assert journal.read_models.contents() == before
