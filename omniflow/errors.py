"""The error that users see as one short message, without a traceback."""


class InputError(ValueError):
    """Bad input. The message names the file, the place in it and the cause."""
