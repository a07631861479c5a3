"""Where an installation keeps its data, and how a command starts Django on it."""

import argparse
import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

DATA_VARIABLE = "DISTRACTER_LAB_DATA"


def data_folder() -> Path:
    """The private data folder, made if it is missing."""
    folder = Path(os.environ.get(DATA_VARIABLE) or "~/.distracter-lab").expanduser().resolve()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # A link appears whole or not at all, so processes that start together agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.link(draft.name, path)
    return path.read_text()


def add_data_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--data", type=Path, metavar="DIR", help=f"the data folder (default: ${DATA_VARIABLE} or ~/.distracter-lab)"
    )


def start_django(data: Path | None = None) -> None:
    """Set Django up, through the environment so that child processes inherit the same choices."""
    import django

    os.umask(0o077)
    os.environ[DATA_VARIABLE] = str(data.resolve() if data else data_folder())
    os.environ["DJANGO_SETTINGS_MODULE"] = "distracter_lab.settings"
    django.setup()
