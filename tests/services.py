"""PostgreSQL and Redis servers that belong to one test."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.server import free_port, missing, wait_for


class Service:
    """A server of the test's own, which it may stop and start."""

    def __init__(self, command, is_ready, stop_signal, **options):
        self.command, self.is_ready, self.stop_signal, self.options = command, is_ready, stop_signal, options

    def start(self):
        self.process = subprocess.Popen(
            self.command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **self.options
        )
        wait_for(self.is_ready)

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait(30)


@contextmanager
def _running(service):
    service.start()
    try:
        yield service
    finally:
        service.stop()


def _succeeds(*command):
    return lambda: subprocess.run(list(map(str, command)), capture_output=True).returncode == 0


@contextmanager
def own_redis():
    if not shutil.which("redis-server"):
        missing("redis-server is not on the PATH")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with _running(Service(command, _succeeds("redis-cli", "-p", port, "ping"), signal.SIGKILL)) as redis:
        redis.url = f"redis://127.0.0.1:{port}/0"
        yield redis


@contextmanager
def own_postgres():
    programs = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None) or shutil.which("initdb")
    if not programs:
        missing("PostgreSQL's initdb is not installed")
    programs, port = Path(programs).parent, free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        initdb = [programs / "initdb", "--no-sync", "--auth=trust", "--encoding=UTF8", "--username=lab", folder]
        subprocess.run(initdb, user=user, cwd=folder, check=True, capture_output=True)
        command = [programs / "postgres", "-D", folder, "-k", folder, "-h", "127.0.0.1", "-p", str(port)]
        is_ready = _succeeds(programs / "pg_isready", "-h", "127.0.0.1", "-p", port)
        # SIGQUIT stops it as a crash would, with no checkpoint.
        with _running(Service(command, is_ready, signal.SIGQUIT, user=user, cwd=folder)) as postgres:
            postgres.url = f"postgresql://lab@127.0.0.1:{port}/postgres"
            yield postgres


if __name__ == "__main__":
    # python -m tests.services COMMAND… runs a command with DATABASE_URL and REDIS_URL set to throwaway servers.
    with own_postgres() as postgres, own_redis() as redis:
        urls = {"DATABASE_URL": postgres.url, "REDIS_URL": redis.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))
