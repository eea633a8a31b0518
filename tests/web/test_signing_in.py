import re

import pytest

from postedit.services import accounts, signing_in
from postedit.services.access import OPERATOR
from postedit.web.sessions import COOKIE
from tests.support.workbench import User, anonymous_client, submit

PASSWORD = "correct horse battery"


@pytest.fixture
def client(bench):
    """Signed in as the first administrator."""
    client = anonymous_client(bench)
    client.first_link = f"/welcome/{signing_in.first_link(bench)}"
    assert (
        submit(client, client.first_link, email="Boss@Example.org", password=PASSWORD).url.path == "/projects"
    )
    return client


def test_the_first_link_works_once_and_no_other_is_made(bench, client):
    assert anonymous_client(bench).get(client.first_link).status_code == 404
    assert signing_in.first_link(bench) is None
    [account] = accounts.everyone(bench)
    assert (account.email, account.role, account.password_hash[:10]) == (
        "boss@example.org",
        "administrator",
        "$argon2id$",
    )


def test_links_printed_at_earlier_starts_die_with_the_first_account(bench):
    earlier, later = signing_in.first_link(bench), signing_in.first_link(bench)
    signing_in.use_link(bench, later, "boss@example.org", PASSWORD)
    assert anonymous_client(bench).get(f"/welcome/{earlier}").status_code == 404


def test_a_short_password_is_refused_and_the_link_still_works(sqlite_bench):
    client, link = anonymous_client(sqlite_bench), f"/welcome/{signing_in.first_link(sqlite_bench)}"
    assert "12 to 256 characters" in submit(client, link, email="a@example.org", password="short").text
    assert client.get(link).status_code == 200


def test_signing_in_leads_back_to_our_own_page_and_never_to_another_site(bench, client):
    for wanted, reached in [
        ("/account", "/account"),
        ("//elsewhere.example/x", "/projects"),
        ("/\\x", "/projects"),
    ]:
        done = submit(
            anonymous_client(bench), "/sign-in", email="boss@example.org", password=PASSWORD, next=wanted
        )
        assert str(done.url) == f"http://localhost{reached}"


def test_signing_in_gives_a_new_session_and_signing_out_ends_it_on_the_server(bench, client):
    browser = anonymous_client(bench)
    before = browser.get("/sign-in").cookies[COOKIE]
    submit(browser, "/sign-in", email="boss@example.org", password=PASSWORD)
    session = browser.cookies[COOKIE]
    assert session != before
    submit(browser, "/sign-out", page="/projects")
    thief = anonymous_client(bench)
    thief.cookies[COOKIE] = session
    assert thief.get("/projects").url.path == "/sign-in"


def test_guessing_is_stopped_after_ten_attempts(bench, client):
    guesser = anonymous_client(bench)
    tries = [
        submit(guesser, "/sign-in", email="boss@example.org", password=f"guess {n}").status_code
        for n in range(11)
    ]
    assert tries == [422] * 10 + [429]


def test_a_form_without_its_token_is_refused(client):
    assert client.post("/account/tokens", data={"name": "x"}).status_code == 403
    assert client.post("/account/tokens", data={"name": "x", "csrf": "0" * 64}).status_code == 403


def test_an_invitation_and_a_reset_need_no_mail_and_a_reset_ends_old_sessions(bench, client):
    def link_in(response):
        return re.search(r"/welcome/\w+", response.text)[0]

    guest = anonymous_client(bench)
    submit(
        guest,
        link_in(submit(client, "/admin/accounts", "/admin", email="r@example.org", role="researcher")),
        password=PASSWORD,
    )
    assert "Researcher" in guest.get("/account").text
    reset = link_in(
        submit(client, f"/admin/accounts/{accounts.by_email(bench, 'r@example.org').id}/reset", "/admin")
    )
    submit(anonymous_client(bench), reset, password="another fine password")
    assert guest.get("/account").url.path == "/sign-in"


def test_an_api_token_works_until_revoked_and_a_cookie_is_no_token(bench, client):
    assert client.get("/api/me").status_code == 401
    token = re.search(
        r'readonly value="(\w+)"', submit(client, "/account/tokens", "/account", name="script").text
    )[1]
    headers = {"authorization": f"Bearer {token}"}
    [listed] = client.get("/api/me/tokens", headers=headers).json()
    assert token not in client.get("/account").text
    assert client.delete(f"/api/me/tokens/{listed['id']}", headers=headers).status_code == 204
    assert client.get("/api/me", headers=headers).status_code == 401


def test_a_disabled_account_loses_its_session_and_tokens(bench):
    user = User(bench, "manager")
    accounts.change(bench, OPERATOR, user.actor.id, "manager", disabled=True)
    assert (user.client().get("/api/me").status_code, user.client().get("/projects").url.path) == (
        401,
        "/sign-in",
    )
