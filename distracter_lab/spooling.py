"""waitress spools a large request to disk before Django sees it, and hangs up without a word if the disk fills."""

from contextlib import suppress
from typing import Any

from waitress.buffers import OverflowableBuffer
from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.utilities import Error

from raters.studies.outages import DISK_FULL


class InsufficientStorage(Error):  # type: ignore[misc]
    code, reason = 507, "Insufficient Storage"


class Spool(OverflowableBuffer):  # type: ignore[misc]
    """Once the disk is full this frees what it took and discards the rest, as browsers read no answer mid-upload."""

    overflowed_disk = False

    def append(self, data: bytes) -> None:
        try:
            if not self.overflowed_disk:
                super().append(data)
        except OSError:
            self.overflowed_disk = True
            with suppress(OSError):
                self.close()


class Parser(HTTPRequestParser):  # type: ignore[misc]
    def parse_header(self, header: bytes) -> None:
        super().parse_header(header)
        if self.body_rcv is not None:
            self.body_rcv.buf = Spool(self.adj.inbuf_overflow)

    def received(self, data: bytes) -> Any:
        consumed = super().received(data)
        if self.completed and self.body_rcv is not None and getattr(self.body_rcv.buf, "overflowed_disk", False):
            self.error = InsufficientStorage(DISK_FULL)
        return consumed


class Channel(HTTPChannel):  # type: ignore[misc]
    parser_class = Parser
