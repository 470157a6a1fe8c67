"""The error that every device raises."""


class DeviceError(Exception):
    """Its message is one line in an owner's words: what is wrong, and the fix."""


def cause(error: BaseException) -> str:
    """The first line of a library's error, to quote inside a message of ours."""
    lines = str(error).strip().splitlines()
    return lines[0][:120].rstrip(".") if lines else type(error).__name__
