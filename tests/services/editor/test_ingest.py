import json
import random
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from msgspec.structs import replace

from postedit.core.errors import InputError, NotFoundError
from postedit.core.projects.segments import File
from postedit.core.projects.task import Task
from postedit.services.editor import ingest, saved_work
from postedit.services.results import unit_measures
from postedit.storage.editor import logs
from postedit.storage.models.measures import MeasureRow
from tests.support.sessions import Work


def outcome(work):
    return [
        (row.status, row.text, row.answers, [v.events for v in unit.visits]) for row, unit in work.stored()
    ]


def a_mornings_work(tab):
    return [
        tab.visit(1, "a", "bc", rating="3"),
        tab.visit(2, "d", "e", close="skip", comment="Why?"),
        tab.visit(1, "abc", "d", rating="2"),
        tab.visit(3, "f", "g", close=None),
        tab.visit(2, "de", "!", close="leave", opening="replace"),
    ]


def test_a_units_state_follows_from_its_log(app):
    work = Work(app)
    tab = work.sit()
    tab.send(*a_mornings_work(tab))

    assert [state[:3] for state in outcome(work)] == [
        ("confirmed", "abcd", {"rating": "2"}),
        ("skipped", "de!", {"comment": "Why?"}),
        ("open", None, None),
    ]
    assert work.faults() == []


@pytest.mark.parametrize("allow_revisit", [True, False])
def test_pieces_that_come_twice_and_in_any_order_give_the_same_result(app, allow_revisit):
    def send(shuffle):
        work = Work(app, task=Task(allow_revisit=allow_revisit))
        tab = work.sit()
        pieces = [replace(v, events=[event]) for v in a_mornings_work(tab) for event in v.events]
        if shuffle:
            pieces += shuffle.sample(pieces, 10)
            shuffle.shuffle(pieces)
        while pieces:
            size = shuffle.randint(1, 4) if shuffle else len(pieces)
            ingest.store(app, [tab.delivery(piece) for piece in pieces[:size]])
            del pieces[:size]
            assert work.statuses().count("open") <= 1
        return outcome(work)

    in_order = send(None)
    for seed in range(4):
        assert send(random.Random(seed)) == in_order


def test_writers_side_by_side_store_each_event_once(app):
    work = Work(app)
    tab = work.sit()
    visits = a_mornings_work(tab)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(tab.send, visits * 3))

    assert sum(len(visit.events) for unit in work.units() for visit in unit.visits) == sum(
        len(v.events) for v in visits
    )
    assert work.statuses() == ["confirmed", "skipped", "open"]


def test_only_the_unit_opened_last_is_open(app):
    work = Work(app)
    tab = work.sit()
    tab.send(tab.visit(1, "a", close=None))
    assert work.statuses() == ["open", "pending", "pending"]
    tab.send(tab.visit(3, "c", close=None))
    assert work.statuses() == ["pending", "pending", "open"]


def test_typing_in_a_stale_open_unit_leaves_its_row_alone_and_a_confirm_gets_measured(app):
    work = Work(app)
    tab = work.sit()
    visit = tab.visit(1, "a", "bc")
    revisions = []
    for event in visit.events:
        tab.send(replace(visit, events=[event]))
        revisions.append(work.stored()[0][0].revision)
    app.queue.drain()

    assert revisions == [2, 2, 2, 2, 2, 3]
    assert work.stored()[0][0].measured_revision == 3


@pytest.mark.parametrize("seed", range(4))
def test_a_unit_that_is_not_stale_has_the_measures_of_all_its_keys(app, monkeypatch, seed):
    """Keys arrive, and other measuring starts and ends, between the loading of a log and the storing."""
    work, rng, derive = Work(app), random.Random(seed), unit_measures._derive
    tab = work.sit()
    visit = tab.visit(1, "a", "x" * 60, close=None)
    unsent, checked = list(visit.events), []

    def act(depth):
        if rng.random() < 0.5 or depth > 2:
            some, unsent[:] = unsent[:2], unsent[2:]
            tab.send(replace(visit, events=some))
        else:

            def interrupted(*arguments):
                for _ in range(rng.randint(0, 2)):
                    act(depth + 1)
                return derive(*arguments)

            with monkeypatch.context() as patch:
                patch.setattr(unit_measures, "_derive", interrupted)
                unit_measures.bring_up_to_date(app, work.grant.project.id)
        row = work.stored()[0][0]
        if row.revision == row.measured_revision:
            with app.db.read() as tx:
                checked.append(
                    (tx.get_one(MeasureRow, row.id).values.get("keystrokes", 0), len(work.keys(1)))
                )

    while unsent:
        act(0)
    assert len(checked) > 5
    assert [(measured, typed) for measured, typed in checked if measured != typed] == []


def test_a_forbidden_revisit_is_kept_and_changes_nothing_but_the_rating_may_follow(app):
    work = Work(app, task=Task(allow_revisit=False, allow_skip=False))
    tab = work.sit()
    tab.send(tab.visit(1, "a", "b"))
    tab.send(tab.visit(1, "ab", "c", rating="1"), tab.visit(2, "d", close="skip"))
    tab.send(tab.visit(1, "ab", "x", opening="questions", rating="3"))

    assert [state[:3] for state in outcome(work)[:2]] == [
        ("confirmed", "ab", {"rating": "3"}),
        ("pending", "d", None),
    ]
    unit_id = work.stored()[0][0].id
    with app.db.read() as tx:
        assert [len(logs.load_visits(tx, [unit_id], refused=all_)[unit_id]) for all_ in (False, True)] == [
            2,
            3,
        ]


def test_forbidding_revisits_later_does_not_undo_those_already_made(sqlite_app):
    work = Work(sqlite_app)
    tab = work.sit()
    tab.send(tab.visit(1, "a", "b"), tab.visit(1, "ab", "c"))
    work.change_project(task=Task(allow_revisit=False))
    tab.send(tab.visit(1, "abc", close=None, opening="questions", rating="3"))

    assert outcome(work)[0][:2] == ("confirmed", "abc")


def test_a_locked_segment_stays_locked(sqlite_app):
    work = Work(
        sqlite_app, [{"source": "A", "mt": "a", "locked": "yes"}, {"source": "B", "mt": "b", "locked": ""}]
    )
    tab = work.sit()
    tab.send(tab.visit(1, "a", "x", rating="1"))

    assert outcome(work)[0] == ("locked", None, None, [])


def test_an_overtaken_tabs_work_counts_and_the_later_visit_gives_the_text(app):
    work = Work(app, task=Task(allow_revisit=False))
    first, second = work.sit(), work.sit(take_over=True)
    second.send(second.visit(1, "a", "2"))

    assert not first.send(first.visit(1, "a", "1"), first.visit(2, "b", "1")).holder
    assert [state[:2] for state in outcome(work)[:2]] == [("confirmed", "a2"), ("confirmed", "b1")]
    assert (len(work.unit(1).visits), second.send().late, second.send().holder) == (2, 1, True)


def test_a_copy_that_comes_after_a_reload_is_no_late_work(app):
    work = Work(app)
    first = work.sit()
    visit = first.visit(1, "a", "b", close=None)
    first.send(visit)
    second = work.sit(previous=first.session.lease)
    first.send(visit, release=True)

    assert second.send().late == 0
    assert work.sit() is None


def test_a_batch_that_cannot_be_placed_holds_up_no_other(app):
    work, other = Work(app), Work(app)
    tab, stranger = work.sit(), other.sit()
    deliveries = [
        tab.delivery(tab.visit(2, "b", "x"), tab.visit(99, "z")),
        ingest.IncomingBatch(other.token, tab.delivery(tab.visit(3, "c", "x")).batch),
        stranger.delivery(stranger.visit(1, "a", "y")),
    ]

    assert [type(result) for result in ingest.store(app, deliveries)] == [
        InputError,
        NotFoundError,
        ingest.Receipt,
    ]
    assert (work.statuses(), other.unit(1).post_edit) == (["pending"] * 3, "ay")


def test_nul_and_half_a_surrogate_pair_are_stored_with_every_offset_kept(app):
    work = Work(app)
    tab = work.sit()
    tab.send(tab.visit(1, "a", "\0\ud83db", comment="\0", rating="7"))

    assert (*outcome(work)[0][1:3], work.faults()) == ("a\ufffd\ufffdb", {"comment": "\ufffd"}, [])


def test_a_log_that_does_not_replay_is_kept_with_the_text_that_the_translator_saw(sqlite_app):
    work = Work(sqlite_app)
    tab = work.sit()
    visit = tab.visit(1, "a", "bc")
    tab.send(replace(visit, events=[event for event in visit.events if event[0] != 2]))

    assert (outcome(work)[0][:2], work.faults()) == (("confirmed", "abc"), ["event 2 is missing"])


def test_saved_work_goes_only_into_its_own_project_and_may_come_twice(app):
    work, other = Work(app), Work(app)
    tab = work.sit()
    file = File(
        "saved.json", msgspec.json.encode({"saved_work": [tab.delivery(tab.visit(1, "a", "b")).batch]})
    )
    work.revoke()

    with pytest.raises(InputError, match=r"saved\.json: this work was not done in this project"):
        saved_work.bring_in(app, other.grant, file)
    assert [saved_work.bring_in(app, work.grant, file) for _ in range(2)] == [4, 4]
    assert (outcome(work)[0][:2], len(work.unit(1).visits[0].events)) == (("confirmed", "ab"), 4)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_saved_work_that_a_text_editor_saved_again_is_still_read(sqlite_app, encoding):
    work = Work(sqlite_app)
    tab = work.sit()
    saved = msgspec.json.encode({"saved_work": [tab.delivery(tab.visit(1, "a", "ñ")).batch]})
    saved_work.bring_in(
        sqlite_app, work.grant, File("saved.json", msgspec.json.format(saved).decode().encode(encoding))
    )

    assert work.unit(1).post_edit == "añ"


@pytest.mark.parametrize(
    "data",
    [b"", b"\xff\xfe", b"[]", b'{"units": []}', b"[" * 100_000, json.dumps("\ud800").encode()],
    ids=range(6),
)
def test_a_file_that_is_no_saved_work_is_named_in_the_refusal(sqlite_app, data):
    with pytest.raises(InputError, match=r"notes\.json: this is not what the editor"):
        saved_work.bring_in(sqlite_app, Work(sqlite_app).grant, File("notes.json", data))
