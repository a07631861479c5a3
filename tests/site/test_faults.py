"""Real processes, killed and starved. These run on SQLite, or on the PostgreSQL and Redis of the environment."""

import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from tests.server import IN_CODING, Server, descendants, is_alive, save, stored_steps, wait_for
from tests.services import own_postgres, own_redis


def sweep(server):
    status, run = server.api("owner", "runs/", {"grid": "table2"})
    assert status < 300, run
    return run["job"]


def respondents(server):
    return server.api("owner", "respondents/")[1]["count"]


def test_the_data_folder_is_private_and_ctrl_c_stops_every_process(server):
    family = wait_for(lambda: len(found := descendants(server.process.pid)) > 1 and found)
    assert {path.stat().st_mode & 0o077 for path in [server.data, *server.data.iterdir()]} == {0}
    assert server.stop(signal.SIGINT) == 0
    wait_for(lambda: not any(map(is_alive, family)), 5)
    assert "Traceback" not in server.log.read_text()


def test_a_second_copy_on_the_folder_or_the_port_is_refused_in_words(server, tmp_path):
    same_folder = server.run("serve", "--port", "0")
    assert (same_folder.returncode, "is already running on" in same_folder.stderr) == (2, True)
    same_port = server.run("serve", "--data", tmp_path / "other", "--port", server.port)
    assert (same_port.returncode, "Choose another with --port" in same_port.stderr) == (2, True)
    assert server.request("/healthz")[0] == 200


def test_a_sweep_whose_worker_is_killed_still_finishes_once(coding):
    job = sweep(coding)
    parts = range(job + 1, job + 6)
    wait_for(lambda: any(coding.api("owner", f"jobs/{part}/")[1]["state"] == "running" for part in parts))
    for pid in descendants(coding.process.pid):
        os.kill(pid, signal.SIGKILL)
    assert coding.finished(job)["state"] == "done"
    assert respondents(coding) == 96
    assert "The worker stopped, and is being started again." in coding.log.read_text()


def test_killing_the_server_mid_save_loses_and_doubles_nothing(coding):
    family = descendants(coding.process.pid)
    threading.Timer(0.7, coding.process.kill).start()
    step = 0
    while save(coding, "rater1", step):
        step += 1
    coding.process.wait()
    wait_for(lambda: not any(map(is_alive, family)), 20)
    assert stored_steps(coding)[:step] == list(range(step))
    coding.start()
    assert save(coding, "rater1", step)
    assert stored_steps(coding) == list(range(step + 1))


def test_the_desk_rides_out_a_restart(coding, open_page):
    page = open_page(coding.url)
    page.context.add_cookies(
        [{"name": "distracter_lab_session", "value": coding.seeded["sessions"]["rater1"], "url": coding.url}]
    )
    page.goto("/studies/1/coding/1/")
    expect(page.locator("#status")).to_have_text("Saved")
    coding.stop()
    page.keyboard.type("123")
    expect(page.locator("#status")).to_contain_text("3 changes not saved")
    coding.start()
    expect(page.locator("#status")).to_have_text("Saved", timeout=30_000)
    assert [option["code"] for option in coding.api("rater1", "passes/1/")[1][0]["options"][:4]] == [1, 2, 3, None]


def test_a_burst_of_saves_with_repeats_stores_each_once(coding):
    def code_one_option(who, label):
        return all(save(coding, who, step, label) for step in range(9))

    desks = [(who, label) for who in ("rater1", "rater2") for label in "abcdef" for _ in range(2)]
    with ThreadPoolExecutor(len(desks)) as pool:
        assert all(pool.map(code_one_option, *zip(*desks, strict=True)))
    assert sorted(stored_steps(coding)) == sorted([*range(9)] * 12)


def test_coding_carries_on_without_redis_and_work_resumes_after_both_servers_restart(tmp_path):
    with (
        own_postgres() as postgres,
        own_redis() as redis,
        Server(tmp_path / "data", seed=IN_CODING, DATABASE_URL=postgres.url, REDIS_URL=redis.url) as server,
    ):
        assert server.finished(sweep(server))["state"] == "done"
        redis.stop()
        job = sweep(server)
        assert save(server, "rater1", 0)
        assert server.api("owner", f"jobs/{job}/")[1]["is_active"]

        postgres.stop()
        status, answer = server.api("rater1", "passes/1/")
        assert (status, "database cannot be reached" in answer["detail"]) == (503, True)
        postgres.start()
        redis.start()
        assert save(server, "rater1", 1)
        assert server.finished(job)["state"] == "done"
        assert (respondents(server), stored_steps(server)) == (96, [0, 1])


@pytest.fixture
def small_disk(tmp_path):
    folder = tmp_path / "data" / "uploads"
    folder.mkdir(parents=True)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=5m", "tmpfs", folder], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root on Linux")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.mark.parametrize("megabytes", [3, 12], ids=["while it is stored", "while it arrives"])
def test_an_upload_that_fills_the_disk_is_explained_and_leaves_nothing(small_disk, coding, megabytes):
    head = b'--x\r\nContent-Disposition: form-data; name="files"; filename="big.csv"\r\n\r\n'
    headers = {
        "Authorization": f"Bearer {coding.seeded['tokens']['owner']}",
        "Content-Type": "multipart/form-data; boundary=x",
    }
    body = head + bytes(megabytes * 2**20) + b"\r\n--x--\r\n"
    status, answer = coding.request("/api/studies/1/response-uploads/", body, **headers)
    assert (status in (503, 507), "disk is full" in str(answer)) == (True, True)
    assert save(coding, "rater1", 0)
    wait_for(lambda: not list(small_disk.iterdir()), 5)
