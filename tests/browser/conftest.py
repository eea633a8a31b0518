import pytest

from tests.support.browser import LAB_HOST
from tests.support.server import Server
from tests.support.sittings import Work
from tests.support.workbench import workbench_at


class Lab:
    """A workbench on plain http under a name that browsers do not trust, as on a lab's network."""

    def __init__(self, server, bench):
        self.server, self.bench = server, bench
        self.url = f"http://{LAB_HOST}:{server.port}"

    def work(self, *arguments, **options):
        return Work(self.bench, *arguments, url=self.url, **options)


@pytest.fixture(scope="session")
def lab(tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    server = Server(home, env={"POSTEDIT_ALLOWED_HOSTS": LAB_HOST})
    with workbench_at(home) as bench:
        yield Lab(server, bench)
    server.stop()
