"""The error that every package raises for input it cannot use."""


class BadInput(ValueError):
    """Its message is one line for the user: the cause, and the fix where there is one."""
