from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from core.errors import UserError
from core.names import listing
from raters.studies.accounts import reset_path
from raters.studies.models import User


class Command(BaseCommand):
    help = "Print a one-time link that sets a new password, for when the first account is locked out."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        people = User.objects.filter(is_simulated=False)
        account = people.filter(username=username.casefold()).first()
        if account is None:
            known = listing(people.values_list("username", flat=True), most=30)
            raise UserError(f"There is no account “{username}”. There are: {known}.")
        if not settings.PUBLIC_URL:
            self.stderr.write("Put the app's address, such as http://127.0.0.1:8000, in front of this:")
        self.stdout.write(settings.PUBLIC_URL + reset_path(account=account, by=None))
