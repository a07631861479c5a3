import argparse
import os
import sys
import warnings
from pathlib import Path

from distracter_lab.environment import add_data_argument, start_django
from distracter_lab.processes import die_with_supervisor


def add_processes_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--processes",
        type=int,
        choices=range(1, 65),
        default=min(os.cpu_count() or 1, 4),
        metavar="N",
        help="how many jobs run at once (default: one a core, up to 4)",
    )


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_argument(parser)
    add_processes_argument(parser)
    parser.add_argument("--alive-file", type=Path, metavar="FILE", help="touched every 5 s while the database answers")
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    if args.supervised:
        die_with_supervisor()
        # Its advice to pass --uid does not apply to `serve`, whose worker runs as whoever started it.
        warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    if sys.platform != "win32":
        os.nice(5)  # raters' saves come before any job
    start_django(args.data)

    from django.conf import settings

    from distracter_lab.celery import app

    if not settings.REDIS_URL:
        from kombu.transport.sqlalchemy import Transport

        # As a transport option this reaches SQLAlchemy, which refuses it.
        Transport.polling_interval = 0.05
    if args.alive_file:
        from raters.jobs.worker import show_life

        show_life(args.alive_file)
    pool = "solo" if sys.platform == "win32" else "prefork"
    app.worker_main(
        [
            "--quiet",
            "worker",
            f"--pool={pool}",
            f"--concurrency={args.processes}",
            "--without-mingle",
            "--without-gossip",
            "--without-heartbeat",
        ]
    )
