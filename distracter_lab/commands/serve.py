import argparse
import signal
import socket
import sys
import tempfile

from core.errors import UserError
from distracter_lab.commands.worker import add_processes_argument
from distracter_lab.environment import add_data_argument, start_django
from distracter_lab.processes import supervised_worker, use_of


def add_address_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--host", default="127.0.0.1", metavar="H", help="default: 127.0.0.1, this computer only")
    parser.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_argument(parser)
    add_address_arguments(parser)
    add_processes_argument(parser)


def listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=1024
        )
    except (OSError, OverflowError) as error:
        raise UserError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error


def run(args: argparse.Namespace) -> None:
    start_django(args.data)

    from django.conf import settings
    from waitress import create_server

    from distracter_lab.spooling import Channel
    from distracter_lab.startup import allow_host, announce, prepare_database, reset_embedded_broker
    from distracter_lab.wsgi import application

    with use_of(settings.DATA_DIR), listen(args.host, args.port) as listener:
        prepare_database()
        if not settings.REDIS_URL:
            reset_embedded_broker()
        # waitress spools large requests to temporary files, and /tmp may be small or shared.
        tempfile.tempdir = str(settings.UPLOADS_DIR)
        server = create_server(
            application,
            sockets=[listener],
            threads=8,
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=settings.MAX_UPLOAD_BYTES,
        )
        server.channel_class = Channel
        # A shell starts background jobs with SIGINT ignored, so both signals are claimed here.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit(0))
        with supervised_worker(args.processes):
            announce(allow_host(args.host, listener.getsockname()[1]))
            server.run()
