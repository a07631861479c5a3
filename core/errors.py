class UserError(Exception):
    """Something that the user can put right. The message is shown as it is, so it names the place and the fix."""
