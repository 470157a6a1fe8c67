"""Every stored format has a version, and one from a later release is refused unread."""

from typing import Any

from companion.table import BadInput


class Newer(BadInput):
    """What a later release wrote is not damaged, and must be left as it is."""


def refuse_newer(found: int, known: int, what: str) -> None:
    if found > known:
        raise Newer(f"{what} has version {found}, and needs a newer Shoalwatch: update this one")


def without_version(data: object, known: int, what: str) -> dict[str, Any]:
    """The other keys of a JSON object whose `version` is one that we know."""
    if not isinstance(data, dict) or type(data.get("version")) is not int or data["version"] < 1:
        raise BadInput(f'{what} must be an object with a whole number as in "version": {known}')
    refuse_newer(data["version"], known, what)
    return {key: item for key, item in data.items() if key != "version"}
