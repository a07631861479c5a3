"""Running the real command as a process."""

import os
import re
import signal
import subprocess
import sys
import time
import urllib.request
import uuid
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
import pytest

ROOT = Path(__file__).parent.parent
COMMAND = [sys.executable, "-m", "distracter_lab"]


def missing(reason):
    """Skip for want of a service or a browser. CI installs them all, so there it is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


@contextmanager
def new_database(url):
    """The URL of an empty database on the PostgreSQL server at `url`, or nothing for SQLite."""
    if not url:
        yield ""
        return
    name = f"test_{uuid.uuid4().hex}"

    def execute(sql):
        with closing(psycopg2.connect(url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(sql)

    execute(f"CREATE DATABASE {name}")
    yield urlsplit(url)._replace(path=f"/{name}").geturl()
    execute(f"DROP DATABASE {name} WITH (FORCE)")


class Server:
    """`serve` on SQLite, or on PostgreSQL and Redis where the environment names them."""

    def __init__(self, data, command=COMMAND, cwd=ROOT, **environment):
        self.data, self.command, self.cwd, self.port = data, command, cwd, 0
        self.environment = os.environ | {"DISTRACTER_LAB_DATA": str(data)} | environment
        self.log = data.with_suffix(".log")

    def __enter__(self):
        with ExitStack() as stack:
            self.environment["DATABASE_URL"] = stack.enter_context(new_database(self.environment.get("DATABASE_URL")))
            stack.callback(self.stop)
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()
        print(self.log.read_text())

    def start(self, *arguments):
        with self.log.open("w") as log:
            command = [*self.command, *(arguments or ["serve"]), "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self.cwd, stdout=log, stderr=log)
        wait_for(lambda: "is running at" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        self.port = self.port or int(re.search(r"http://127.0.0.1:(\d+)", self.log.read_text())[1])
        self.url = f"http://127.0.0.1:{self.port}"
        with urllib.request.urlopen(f"{self.url}/healthz") as response:
            assert response.status == 200

    def stop(self, how=signal.SIGINT):
        self.process.send_signal(how)
        return self.process.wait(30)

    @property
    def first_link(self):
        return re.search(r"\S+/link/\S+", self.log.read_text())[0]

    def run(self, *arguments):
        """Run another command on the same data."""
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=self.cwd, capture_output=True, text=True)
