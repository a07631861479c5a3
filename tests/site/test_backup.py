import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from tests.server import IN_CODING, Server, save, stored_steps
from tests.services import own_postgres

FILES = ("codes/final.csv", "codes/all-layers.csv", "codes/history.csv", "report/files/respondents.csv", "log/")


def restore_into(server, backup, *options):
    server.stop()
    done = server.run("restore", backup, *options)
    server.start()
    return done


def contents(path):
    with closing(sqlite3.connect(path)) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        ours = [name for name in tables if not name.startswith(("django_", "auth_", "sqlite_"))]
        return {
            name: [tuple(map(comparable, row)) for row in database.execute(f"SELECT * FROM {name}")] for name in ours
        }


def comparable(value):
    """PostgreSQL keeps JSON objects' keys in an order of its own."""
    return json.loads(value) if isinstance(value, str) and value[:1] in ("{", "[") else value


def test_a_laptop_study_moves_to_postgresql_and_back_whole(tmp_path):
    with Server(
        tmp_path / "laptop", seed=["tests.seed", "finalised", "results"], DATABASE_URL="", REDIS_URL=""
    ) as laptop:
        before = [laptop.api("owner", path) for path in FILES]
        assert laptop.run("backup", tmp_path / "first").returncode == 0
    assert {status for status, _ in before} == {200}
    with own_postgres() as postgres, Server(tmp_path / "lab", DATABASE_URL=postgres.url, REDIS_URL="") as server:
        assert restore_into(server, tmp_path / "first").returncode == 0
        server.seeded = laptop.seeded
        assert [server.api("owner", path) for path in FILES] == before
        assert server.run("backup", tmp_path / "second").returncode == 0
        assert server.api("owner", "invitations/", {"roles": ["viewer"]})[0] == 201  # new rows get new ids
    assert contents(tmp_path / "first") == contents(tmp_path / "second")


def test_a_backup_taken_during_coding_is_consistent_and_restoring_overwrites_only_when_asked(coding, tmp_path):
    server, backup = coding, tmp_path / "backup"
    with ThreadPoolExecutor() as pool:
        running, step = pool.submit(server.run, "backup", backup), 0
        while not running.done():
            assert save(server, "rater1", step)
            step += 1
        assert running.result().returncode == 0
        assert "exists already" in server.run("backup", backup).stderr
        assert "already running" in server.run("restore", backup, "--replace").stderr

        server.stop()
        (tmp_path / "cut").write_bytes(backup.read_bytes()[:50_000])
        assert "or it is damaged" in server.run("restore", tmp_path / "cut", "--replace").stderr
        assert "add --replace" in server.run("restore", backup).stderr
        assert len(stored_steps(server)) == step

        assert restore_into(server, backup, "--replace").returncode == 0
        kept = stored_steps(server)
        assert kept == list(range(len(kept)))
        assert server.api("rater1", "passes/1/")[1][0]["options"][0]["note"] == str(kept[-1])


def test_an_upgrade_copies_the_sqlite_database_first(tmp_path):
    with Server(tmp_path / "data", seed=IN_CODING, DATABASE_URL="", REDIS_URL="") as server:
        server.stop()
        assert server.run("manage", "migrate", "solver", "zero").returncode == 0
        server.start()
        (copy,) = server.data.glob("before-upgrade-*")
        assert (len(contents(copy)["booklets_item"]), "solver_run" in contents(copy)) == (5, False)
        assert server.api("owner", "runs/")[0] == 200
