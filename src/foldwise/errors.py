"""The exceptions for bad input."""


class InputError(ValueError):
    """Bad input from a user. The message names the cause and the cure.

    Commands and jobs print it alone, with no traceback.
    """


class Doubt(InputError):
    """The input has two readings with different answers. The message says how to pick each."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.code = code

    def __str__(self) -> str:
        return self.args[1]
