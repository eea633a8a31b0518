"""What is chosen on a page counts, however late its script comes. Firefox, since it draws a page the soonest."""

import http.client
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from postedit.services.projects import team
from tests.support.app import make_project
from tests.support.browser import LAB_HOST
from tests.support.firefox import firefox
from tests.support.waiting import eventually

END = b"</main>"


class Relay(BaseHTTPRequestHandler):
    """Holds back the scripts or, where the server's `holds` is "end", the end of each page."""

    def relay(self):
        server = self.server
        upstream = http.client.HTTPConnection("127.0.0.1", server.upstream)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        upstream.request(self.command, self.path, body, dict(self.headers) | {"Accept-Encoding": "identity"})
        answer = upstream.getresponse()
        start, end, rest = answer.read().partition(END)
        upstream.close()
        if server.holds == "scripts" and ".js" in self.path:
            server.go_on.wait()
        self.send_response(answer.status)
        for name, value in answer.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        self.end_headers()
        self.wfile.write(start)
        if server.holds == "end" and end:
            server.go_on.wait()
        self.wfile.write(end + rest)

    do_GET = do_POST = relay

    def log_message(self, *arguments):
        pass


@contextmanager
def slow_connection(lab, holds):
    """Each has a port of its own, so nothing comes from the browser's cache."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.upstream, server.holds, server.go_on = lab.server.port, holds, threading.Event()
        server.url = f"http://{LAB_HOST}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.go_on.set()
            server.shutdown()


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with firefox(tmp_path_factory.mktemp("firefox")) as browser:
        yield browser


@pytest.fixture
def browser(running, lab, user):
    cookie = user.cookie(lab.url)
    value = {"type": "string", "value": cookie["value"]}
    running.call("storage.setCookie", cookie={"name": cookie["name"], "value": value, "domain": LAB_HOST})
    return running


def act_at_once(browser, connection, path, selector, act):
    """As soon as the element is drawn. If it is not drawn meanwhile, the rest of the page is let through first."""
    browser.call("browsingContext.navigate", context=browser.tab, url=connection.url + path, wait="none")
    eventually(lambda: browser.evaluate("location.href") == connection.url + path)
    drawn = f"""new Promise((done) => {{
      const look = () => requestAnimationFrame(() => (document.querySelector('{selector}') ? done(true) : look()));
      look();
      setTimeout(done, 1000, false);
    }})"""
    if not browser.evaluate(drawn):
        connection.go_on.set()
        browser.wait_for(selector)
    act()
    connection.go_on.set()


@pytest.mark.parametrize("holds", ["scripts", "end"])
def test_a_choice_that_sends_its_form_is_not_lost(lab, user, browser, holds):
    make_project(lab.app, actor=user.actor)
    with slow_connection(lab, holds) as connection:
        box = "[name=archived]"
        act_at_once(browser, connection, "/projects", box, lambda: browser.click(box))
        eventually(lambda: "archived=true" in browser.evaluate("location.search"))


@pytest.mark.parametrize("holds", ["scripts", "end"])
def test_a_form_that_asks_before_it_is_sent_still_asks(lab, user, browser, holds):
    grant = make_project(lab.app, translators=(), open_places=1, actor=user.actor)
    team.enrol(lab.app, grant.project.enrolment_token)
    refuse = "() => { window.confirm = (question) => { window.asked = question; return false; }; }"
    script = browser.call("script.addPreloadScript", functionDeclaration=refuse)["script"]
    with slow_connection(lab, holds) as connection:
        button, path = "form[hx-confirm] button", f"/projects/{grant.project.id}/study"
        click = f"document.querySelector('{button}').click()"
        act_at_once(browser, connection, path, button, lambda: browser.evaluate(click))
        assert "Exclude" in eventually(lambda: browser.evaluate("window.asked"))
    browser.call("script.removePreloadScript", script=script)


@pytest.mark.parametrize("holds", ["scripts", "end"])
def test_a_link_pasted_into_my_jobs_is_added(lab, browser, holds):
    work = lab.work()

    def paste():
        browser.evaluate(f"document.querySelector('#job-link').value = '{work.link}'")
        browser.click("#add-job button")

    with slow_connection(lab, holds) as connection:
        act_at_once(browser, connection, "/my-jobs", "#add-job button", paste)
        browser.wait_for("#job-rows tr")
