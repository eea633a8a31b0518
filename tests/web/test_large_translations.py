"""The worker builds a large translation. Here any project counts as large once `large` has been called."""

import pytest
from sqlalchemy import select

from postedit.services.exports import translation_jobs
from postedit.services.projects import team
from postedit.storage.models.jobs import Job
from tests.support.app import ROWS, User, anonymous_client, working
from tests.support.production import production_work
from tests.support.sessions import Work

FIRST, SECOND, _ = (row["mt"] for row in ROWS)


@pytest.fixture
def large(monkeypatch):
    return lambda: monkeypatch.setattr(translation_jobs, "MOST_SEGMENTS", 0)


@pytest.fixture
def work(app):
    work = Work(app, ROWS, ("Ana", "Ben"))
    ana, ben = (work.sit(person.token) for person in team.translators(app, work.grant))
    ana.send(ana.visit(1, FIRST, " A"))
    ben.send(ben.visit(1, FIRST, " B"))
    work.ana = ana
    return work


def answer(response):
    headers = response.headers
    return response.status_code, headers.get("content-disposition"), headers.get("location"), response.content


def statuses(app):
    with app.db.read() as tx:
        return list(tx.scalars(select(Job.status).where(Job.name.startswith("export-")).order_by(Job.id)))


def test_the_worker_gives_the_answers_that_the_web_process_gives(app, work, large):
    client, home = User(app).client(), f"/projects/{work.grant.project.id}/export/translation"
    pseudonym = team.translators(app, work.grant)[0].pseudonym
    paths = [
        f"/api{home}?translator=Ben&wait=0",
        f"/api{home}?translator={pseudonym}&format=csv&pseudonymise=true",
        f"{home}?translator=Ana&format=tmx",
        f"/api{home}",
        f"/api{home}?translator=Cy",
        home,
    ]
    small = [answer(client.get(path, follow_redirects=False)) for path in paths]
    assert [status for status, *_ in small] == [200, 200, 200, 409, 422, 303]
    large()
    with working(app):
        assert [answer(client.get(path, follow_redirects=False)) for path in paths] == small
    assert statuses(app) == ["refused"] * 3, "the files that were delivered are not kept"


def test_a_second_download_has_what_was_confirmed_since_the_first(app, work, large):
    client, path = (
        User(app).client(),
        f"/api/projects/{work.grant.project.id}/export/translation?translator=Ana",
    )
    large()
    with working(app):
        assert f"{SECOND} later" not in client.get(path).text
        work.ana.send(work.ana.visit(2, SECOND, " later"))
        assert f"{SECOND} later" in client.get(path).text


def test_a_browser_that_would_wait_long_is_shown_the_job_and_then_the_file(app, work, large, monkeypatch):
    monkeypatch.setattr("postedit.web.pages.results.exports.WAIT_SECONDS", 0)
    client = User(app).client()
    large()
    page = client.get(
        f"/projects/{work.grant.project.id}/export/translation?translator=Ben", follow_redirects=True
    ).url.path
    app.queue.drain()
    shown = client.get(page).text
    assert f'href="{page}/file"' in shown
    assert "left unchanged: 2" in shown
    assert f"{FIRST} B" in client.get(f"{page}/file").text


def test_a_translator_gets_their_own_file_from_the_worker_only_where_that_is_allowed(app, large):
    client, work = anonymous_client(app), production_work(app)
    tab = work.sit()
    tab.send(tab.visit(2, "", "Meine Übersetzung"))
    small = answer(client.get(f"/t/{work.token}/translation"))
    assert "Meine Übersetzung".encode() in small[-1]
    large()
    with working(app):
        assert answer(client.get(f"/t/{work.token}/translation")) == small
        assert client.get(f"/t/{Work(app).token}/translation").status_code == 403
