import errno

from django.db import InterfaceError, OperationalError

DISK_FULL = "The server's disk is full, so this was not saved. Free some space and try again."


def explain_outage(error: BaseException | None) -> str | None:
    """Words for an error that is the machine's fault and will pass, or None for any other."""
    no_space = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    if no_space or (isinstance(error, OperationalError) and any(w in str(error) for w in ("is full", "No space"))):
        return DISK_FULL
    if isinstance(error, OperationalError | InterfaceError):
        return "The database cannot be reached just now, so this was not saved. Try again in a moment."
    return None
