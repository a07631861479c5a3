"""What a version stored must open, whole, in every later one.

Each backup in stored/ is of a small simulated study, beside what its own version read from it. Never change one: when
this fails, write a migration. For a new release, add a pair with `python -m tests.site.test_stored_study`.
"""

import csv
import gzip
import io
import json
import tempfile
from pathlib import Path

import pytest

from distracter_lab import __version__
from tests.server import Server

STORED = Path(__file__).parent / "stored"
TABLES = ("codes/final.csv", "codes/all-layers.csv", "codes/history.csv", "report/files/choices.csv?with_key=1")
LISTS = ("members/", "log/", "codebook/", "suggestions/", "runs/1/responses/", "respondents/")
FACTS = """
import hashlib, json
from raters.studies.accounts import create_token
pictures = {one.digest: hashlib.sha256(one.png).hexdigest() for one in Picture.objects.all()}
print(json.dumps([create_token(user=User.objects.get(username="owner"), name="test"), pictures]))
"""


def read(server):
    token, pictures = json.loads(server.run("manage", "shell", "-v0", "-c", FACTS).stdout)
    server.seeded = {"study": 1, "tokens": {"owner": token}}
    tables = {path: list(csv.DictReader(io.StringIO(server.api("owner", path)[1].decode()))) for path in TABLES}
    lists = {path: server.api("owner", f"{path}?page_size=1000")[1]["results"] for path in LISTS}
    return tables | lists | {"pictures": [pictures]}


@pytest.mark.parametrize("backup", sorted(STORED.glob("*.backup.gz")), ids=lambda path: path.name)
def test_a_stored_study_opens_whole(server, tmp_path, backup):
    (tmp_path / "backup").write_bytes(gzip.decompress(backup.read_bytes()))
    server.stop()
    assert server.run("restore", tmp_path / "backup").returncode == 0
    server.start()
    found = read(server)
    for name, rows in json.loads(gzip.decompress(Path(str(backup).replace(".backup", ".json")).read_bytes())).items():
        # A later version may add columns.
        assert [{column: row[column] for column in rows[0]} for row in found[name]] == rows, name


if __name__ == "__main__":
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder, "data"), seed=["tests.seed", "finalised", "results"]) as running,
    ):
        contents = read(running)
        assert all(contents.values())
        running.run("backup", Path(folder, "backup")).check_returncode()
        for suffix, content in (
            ("backup", Path(folder, "backup").read_bytes()),
            ("json", json.dumps(contents).encode()),
        ):
            with (STORED / f"{__version__}.{suffix}.gz").open("xb") as out:
                out.write(gzip.compress(content))
