"""A backup is one SQLite file, whichever database it came from.

It carries its own record of migrations, so a later version restores it by migrating a copy and reading that.
"""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections, transaction
from django.db.models import Model

from core.errors import UserError
from distracter_lab.startup import migrate, migration_state, prepare_database
from raters.studies.models import User

FILE = "backup"
APPS = ("studies", "jobs", "booklets", "coding", "analysis", "solver")
BATCH = 200


def back_up(target: Path) -> None:
    if target.exists():
        raise UserError(f"{target} exists already. Choose another name.")
    applied, pending = migration_state()
    if not applied:
        raise UserError(f"There is nothing to back up in {settings.DATA_DIR}. Name the data folder with --data.")
    if pending:
        raise UserError("This data is from an earlier version. Back it up with that version, or start this one once.")
    # Written beside the target and then renamed, so that half a backup never has a backup's name.
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        draft = Path(folder, target.name)
        with _attached(draft):
            migrate(FILE)
            with _snapshot(), transaction.atomic(FILE):
                _copy_rows(DEFAULT_DB_ALIAS, FILE)
        draft.rename(target)


def restore(source: Path, *, replace: bool) -> None:
    """Bring back all of a backup or none of it."""
    with tempfile.TemporaryDirectory(dir=settings.UPLOADS_DIR) as folder:
        copy = shutil.copyfile(source, Path(folder, "copy"))
        with _attached(copy):
            _check_backup(source)
            migrate(FILE)
            prepare_database()
            if User.objects.exists() and not replace:
                raise UserError("There is data here already. To erase it all and restore over it, add --replace.")
            with transaction.atomic():
                tables = [model._meta.db_table for model in (*_models(), apps.get_model("sessions.Session"))]
                connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
                _copy_rows(FILE, DEFAULT_DB_ALIAS)
                with connection.cursor() as cursor:
                    for statement in connection.ops.sequence_reset_sql(no_style(), _models()):
                        cursor.execute(statement)


def _check_backup(name: Path) -> None:
    refusal = UserError(f"{name} is not a Distracter Lab backup, or it is damaged.")
    try:
        with connections[FILE].cursor() as cursor:
            cursor.execute("PRAGMA integrity_check")
            sound = cursor.fetchone() == ("ok",)
    except DatabaseError as error:
        raise refusal from error
    if not (sound and User._meta.db_table in connections[FILE].introspection.table_names()):
        raise refusal
    migration_state(FILE)


def _models() -> list[type[Model]]:
    return [model for app in APPS for model in apps.get_app_config(app).get_models()]


def _copy_rows(source: str, target: str) -> None:
    """Both databases check foreign keys at commit, so the tables can go in any order."""
    for model in _models():
        rows = model._base_manager.using(source).order_by("pk").iterator(BATCH)
        while batch := list(islice(rows, BATCH)):
            model._base_manager.using(target).bulk_create(batch)


@contextmanager
def _attached(path: Path) -> Iterator[None]:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": path}
    connections.settings[FILE] = connections.configure_settings({DEFAULT_DB_ALIAS: database})[DEFAULT_DB_ALIAS]
    try:
        yield
    finally:
        connections[FILE].close()
        del connections[FILE]


@contextmanager
def _snapshot() -> Iterator[None]:
    """Read everything as of one moment. `atomic` would take SQLite's write lock, and hold up the raters."""
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
