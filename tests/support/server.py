"""`postedit serve` as a real process, which a test can kill and start again."""

import os
import re
import subprocess
import sys
import time

import httpx2

from tests.support.postgres import free_port


class Server:
    def __init__(self, home, database_url="", arguments=("serve",), env=None, program=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.home, self.arguments = home, arguments
        self.program = program or [sys.executable, "-m", "postedit"]
        self.env = {"POSTEDIT_HOME": str(home), "POSTEDIT_DATABASE_URL": database_url, **(env or {})}
        home.mkdir(parents=True, exist_ok=True)
        self.log = home / "server.log"
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*self.program, *self.arguments, "--port", str(self.port)],
                env=os.environ | self.env,
                cwd=self.home,
                stdout=log,
                stderr=log,
            )
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                if httpx2.get(f"{self.url}/health", timeout=60).is_success:
                    return
            except httpx2.TransportError:
                pass
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"the server did not start:\n{self.log.read_text()}")

    def printed_link(self, part):
        """The last link that the server printed with this in its path."""
        return re.findall(rf"http\S+/{part}/\S+", self.log.read_text())[-1]

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.kill()
