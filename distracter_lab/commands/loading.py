"""Reading a whole booklet for a command."""

from collections.abc import Iterator
from pathlib import Path

from core.booklet import Item
from core.booklet_folder import open_booklet
from core.errors import UserError


def every_item(booklet: Path) -> Iterator[Item]:
    """One at a time, then an error that names any unreadable items.

    A table without those would pass for a complete one in a report, so callers print nothing until the end.
    """
    faults = []
    with open_booklet(booklet) as items:
        for files in items:
            try:
                yield files.load()
            except UserError as error:
                faults.append(f"Item {files.name}: {error}")
    if faults:
        raise UserError("\n".join(faults))
