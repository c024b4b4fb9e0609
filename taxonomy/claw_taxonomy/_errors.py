class InputError(Exception):
    """The job cannot be done with what was given. The message names the cause and is fit to show to a user."""
