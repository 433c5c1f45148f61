"""The one exception for bad input."""


class InputError(ValueError):
    """Bad input from a user. The message names the cause and the cure.

    Commands and jobs print it alone, with no traceback.
    """
