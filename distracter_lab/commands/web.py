import argparse
import os
import sys

from core.errors import UserError
from distracter_lab.commands.serve import add_address_arguments, listen
from distracter_lab.environment import add_data_argument, start_django
from distracter_lab.processes import use_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_data_argument(parser)
    add_address_arguments(parser)
    parser.add_argument(
        "--processes", type=int, default=min(os.cpu_count() or 1, 8), metavar="N", help="default: one a core"
    )


def run(args: argparse.Namespace) -> None:
    if sys.platform == "win32":
        raise UserError("gunicorn does not run on Windows. Use the serve command.")
    start_django(args.data)

    from django.conf import settings
    from gunicorn.app.base import BaseApplication

    from distracter_lab.startup import allow_host, announce, migration_state
    from distracter_lab.wsgi import application

    if not settings.REDIS_URL:
        raise UserError("The web command needs REDIS_URL to reach its workers. On one computer, use serve.")
    if migration_state()[1]:
        raise UserError("The database needs migrating. Run: distracter-lab manage migrate")
    listener = listen(args.host, args.port)
    announce(allow_host(args.host, listener.getsockname()[1]))
    options = {"bind": f"fd://{listener.detach()}", "workers": args.processes, "threads": 6, "loglevel": "warning"}

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> object:
            return application

    with use_of(settings.DATA_DIR, shared=True):
        Server().run()
