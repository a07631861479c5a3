"""Running the real command as a process."""

import http.client
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
import uuid
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg2
import pytest

ROOT = Path(__file__).parent.parent
IN_CODING = ["tests.seed", "in_coding"]
JSON = "application/json"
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

    def __init__(self, data, command=COMMAND, cwd=ROOT, seed=(), arguments=("serve",), **environment):
        """`seed` is a module and its arguments: it fills the database first, and prints a study's id and tokens."""
        self.data, self.command, self.cwd, self.port = data, command, cwd, 0
        self.seed, self.arguments, self.process = seed, arguments, None
        self.environment = (
            os.environ | {"DISTRACTER_LAB_DATA": str(data), "DJANGO_ALLOW_ASYNC_UNSAFE": ""} | environment
        )
        self.log = data.with_suffix(".log")

    def __enter__(self):
        with ExitStack() as stack:
            self.environment["DATABASE_URL"] = stack.enter_context(new_database(self.environment.get("DATABASE_URL")))
            if self.seed:
                printed = subprocess.check_output([sys.executable, "-m", *self.seed], env=self.environment, cwd=ROOT)
                self.seeded = json.loads(printed)
            stack.callback(lambda: self.process and self.stop())
            self.start()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *error):
        self._cleanup.close()
        if any(error):
            print(self.log.read_text())

    def start(self):
        with self.log.open("w") as log:
            command = [*self.command, *self.arguments, "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self.cwd, stdout=log, stderr=log)
        wait_for(lambda: "is running at" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        self.port = self.port or int(re.search(r"http://127.0.0.1:(\d+)", self.log.read_text())[1])
        self.url = f"http://127.0.0.1:{self.port}"
        assert self.request("/healthz")[0] == 200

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

    def request(self, path, body=None, **headers):
        """The status and the body, decoded if it is JSON."""
        try:
            response = urllib.request.urlopen(urllib.request.Request(self.url + path, body, headers), timeout=60)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            content = response.read()
            return response.status, json.loads(content) if response.headers["Content-Type"] == JSON else content

    def api(self, who, path, body=None):
        """Call the seeded study's API as one of its members. A body makes it a POST."""
        headers = {"Authorization": f"Bearer {self.seeded['tokens'][who]}", "Content-Type": JSON}
        return self.request(
            f"/api/studies/{self.seeded['study']}/{path}",
            None if body is None else json.dumps(body).encode(),
            **headers,
        )

    def finished(self, job):
        return wait_for(lambda: not (found := self.api("owner", f"jobs/{job}/")[1])["is_active"] and found, 300)


def descendants(pid):
    if not Path("/proc/self/task").exists():
        missing("finding a process's children needs Linux")
    children = [
        int(child) for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    return children + [one for child in children for one in descendants(child)]


def is_alive(pid):
    try:
        return "zombie" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def save(server, who, step, label="a"):
    """Change one option again, as the desk would. True once it is acknowledged."""
    entry = {"item": 1, "label": label, "code": step % 10 + 1, "note": str(step)}
    entry |= {"revision": f"{label}{step}", "after": f"{label}{step - 1}" if step else ""}
    try:
        status, receipts = server.api(who, "passes/1/", {"entries": [entry]})
    except (OSError, http.client.HTTPException):
        return False
    assert status in (200, 503), receipts
    assert status == 503 or receipts[0]["outcome"] == "saved"
    return status == 200


def stored_steps(server):
    code = "print(*Change.objects.values_list('text', flat=True))"
    return [int(step) for step in server.run("manage", "shell", "-v0", "-c", code).stdout.split()]
