"""What happens between starting a server and its first page."""

import socket
import sqlite3
import sys
from contextlib import closing

from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from core.errors import UserError
from raters.jobs.attempts import requeue_all
from raters.studies.accounts import first_account_path


def migration_state(alias: str = DEFAULT_DB_ALIAS) -> tuple[bool, bool]:
    """Whether a database has had any migrations, and whether it needs any."""
    try:
        executor = MigrationExecutor(connections[alias])
    except DatabaseError as error:
        raise UserError(f"The database cannot be opened: {' '.join(str(error).split())}") from error
    applied = executor.loader.applied_migrations
    if set(applied) - set(executor.loader.disk_migrations):
        raise UserError("This data was saved by a later version of Distracter Lab. Upgrade this copy to open it.")
    return bool(applied), bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def migrate(alias: str = DEFAULT_DB_ALIAS) -> None:
    call_command("migrate", database=alias, verbosity=0, skip_checks=True)


def prepare_database() -> None:
    """Migrate if needed. An SQLite database that holds anything is copied first."""
    applied, pending = migration_state()
    if pending and applied and connection.vendor == "sqlite":
        copy = settings.DATA_DIR / f"before-upgrade-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
        with closing(sqlite3.connect(copy)) as target:
            connection.connection.backup(target)
        print(f"Upgrading the database. A copy of it as it was is in {copy}", file=sys.stderr)
    if pending:
        migrate()


def reset_embedded_broker() -> None:
    """The broker never deletes delivered messages, so each start has a new one, and the jobs are announced again."""
    from distracter_lab.celery import app

    for path in settings.DATA_DIR.glob(f"{settings.BROKER_FILE.name}*"):
        path.unlink()
    with closing(sqlite3.connect(settings.BROKER_FILE)) as database:
        database.execute("PRAGMA journal_mode=WAL")  # halves the cost of a message
    # Made here, or the web process and the worker could race to make it.
    with app.connection_for_write() as broker:
        broker.default_channel.queue_declare(settings.CELERY_TASK_DEFAULT_QUEUE)
    requeue_all()


def allow_host(host: str, port: int) -> str:
    """Accept requests for the address that the server listens on, and return the site's URL."""
    if settings.PUBLIC_URL:
        return str(settings.PUBLIC_URL)
    everywhere = host in ("0.0.0.0", "::")
    name = socket.gethostname() if everywhere else f"[{host}]" if ":" in host else host
    settings.ALLOWED_HOSTS.append("*" if everywhere else name)
    return f"http://{name}:{port}"


def announce(url: str) -> None:
    print(f"Distracter Lab is running at {url}/ and keeps its files in {settings.DATA_DIR}. Ctrl-C stops it.")
    if path := first_account_path():
        print(f"\nOpen this one-time link to create the first account:\n\n    {url}{path}\n")
    sys.stdout.flush()
    connection.close()
