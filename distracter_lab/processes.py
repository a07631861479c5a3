"""Keeping one server to a data folder, and a worker alive beside it."""

import os
import signal
import sqlite3
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from core.errors import UserError


@contextmanager
def use_of(folder: Path, *, shared: bool = False) -> Iterator[None]:
    """Hold a data folder alone or, with `shared`, beside other web servers."""
    # SQLite's file lock works on every system, and ends with the process however that ends.
    with closing(sqlite3.connect(folder / "in-use.lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
            lock.execute("SELECT * FROM sqlite_master")
        except sqlite3.OperationalError as error:
            raise UserError(f"Distracter Lab is already running on {folder}. Stop that copy first.") from error
        yield


def kill_worker(pid: int) -> None:
    """End a worker and its pool at once. The job table makes that safe."""
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


@contextmanager
def supervised_worker(processes: int) -> Iterator[None]:
    """Run a worker for the length of the block, and start it again whenever it dies."""
    command = [sys.executable, "-m", "distracter_lab", "worker", "--processes", str(processes), "--supervised"]
    # Python and Celery both import from the current folder, so it must be the one that holds our packages.
    home = Path(__file__).parent.parent
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            with subprocess.Popen(
                command, cwd=home, stdin=subprocess.PIPE, stdout=sys.stderr, start_new_session=True
            ) as worker:
                while worker.poll() is None and not stopping.wait(0.5):
                    pass
                kill_worker(worker.pid)
            if not stopping.wait(1):
                print("The worker stopped, and is being started again.", file=sys.stderr)

    supervisor = threading.Thread(target=supervise)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def die_with_supervisor() -> None:
    """The supervisor holds this process's standard input open, so its end means that the supervisor was killed."""

    def watch() -> None:
        os.read(0, 1)
        kill_worker(os.getpid())

    threading.Thread(target=watch, daemon=True).start()
