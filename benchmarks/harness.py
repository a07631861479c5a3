"""A real server on a simulated study, for benchmarks to measure."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from tests.server import Server


@contextmanager
def serving(stage: str, scale: int = 1, raters: int = 2, **options: Any) -> Iterator[Server]:
    """On SQLite, unless DATABASE_URL names a PostgreSQL server. There it makes and drops a database of its own."""
    seed = ["benchmarks.seed", stage, str(scale), str(raters)]
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder, "data"), seed=seed, **options) as server:
        time.sleep(2)  # the worker is still starting
        yield server


def page(server: Server, who: str, path: str) -> bytes:
    url = path if path.startswith("/") else f"/studies/{server.seeded['study']}/{path}"
    return checked(server.request(url, Cookie=f"distracter_lab_session={server.seeded['sessions'][who]}"))


def checked(answer: tuple[int, Any]) -> Any:
    status, body = answer
    if status >= 300:
        raise RuntimeError(f"{status}: {str(body)[:300]}")
    return body


def upload(server: Server, path: str, field: str, name: str, content: bytes) -> Any:
    head = f'--edge\r\nContent-Disposition: form-data; name="{field}"; filename="{name}"\r\n\r\n'.encode()
    headers = {
        "Authorization": f"Bearer {server.seeded['tokens']['owner']}",
        "Content-Type": "multipart/form-data; boundary=edge",
    }
    return checked(
        server.request(f"/api/studies/{server.seeded['study']}/{path}", head + content + b"\r\n--edge--\r\n", **headers)
    )


def import_responses(server: Server, content: bytes) -> None:
    waiting = upload(server, "response-uploads/", "files", "responses.csv", content)
    checked(server.api("owner", f"response-uploads/{waiting['id']}/confirm/", {}))


def run_job(server: Server, path: str, body: dict[str, str]) -> None:
    job = server.finished(checked(server.api("owner", path, body))["job"])
    if job["state"] != "done":
        raise RuntimeError(job["error"])


def sweep(server: Server, model: str = "asti") -> None:
    run_job(server, "runs/", {"model": model, "grid": "table2"})


def milliseconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(1000 * (time.perf_counter() - start))
    return median(times)


def cpu_seconds(pid: int) -> float:
    """Of one process, on Linux."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
