"""Reading a whole booklet for a command."""

from collections.abc import Iterator
from pathlib import Path

from core.booklet import Item
from core.booklet_folder import open_booklet
from core.errors import UserError
from core.names import listing


def every_item(booklet: Path, *, may_lack_key: bool = False) -> Iterator[Item]:
    """One at a time, then an error that names any unreadable items.

    A table without those would pass for a complete one in a report, so callers print nothing until the end.
    """
    faults = []
    with open_booklet(booklet, need_keys=not may_lack_key) as items:
        # Freshly cut pages have no key at all. A key with gaps is a slip.
        if 0 < len(unkeyed := [files.name for files in items if files.key is None]) < len(items):
            raise UserError(f"key.csv has no answer for item {listing(unkeyed)}.")
        for files in items:
            try:
                yield files.load()
            except UserError as error:
                faults.append(f"Item {files.name}: {error}")
    if faults:
        raise UserError("\n".join(faults))
