"""Which browsers may control the box: `pairings.json` in the data folder.

The file is read afresh each time, since `shoalwatch pair` changes it from another process. It
holds a secret that is made on first use, and only digests of the tokens and of the code.
"""

import hmac
import json
import secrets
import threading
from dataclasses import asdict, dataclass, field
from pathlib import Path

from companion.table import BadInput
from companion.table.files import parse_json, read_text, write_atomically
from hardware.clock import Clock

VERSION = 1
FILE_NAME = "pairings.json"

CODE_DIGITS = 8

MAX_PAIRINGS = 100
"""Past this, the oldest is dropped."""

BUTTON_SECONDS = 60.0
"""How long a browser waits for the button: time enough to walk over to the box."""


@dataclass
class _Kept:
    version: int = VERSION
    secret: str = field(default_factory=lambda: secrets.token_hex(32))
    code: str = ""
    browsers: dict[str, str] = field(default_factory=dict)
    """Each one's name, by the digest of its token."""

    def digest(self, text: str) -> str:
        return hmac.new(self.secret.encode(), text.encode(errors="replace"), "sha256").hexdigest()


class PairingFile:
    def __init__(self, data: Path, clock: Clock) -> None:
        self._path, self._clock = data / FILE_NAME, clock
        self._lock = threading.RLock()
        self._waiting: list[tuple[float, str, str]] = []
        """When each browser asked for the button, its token and its name."""

    def holder(self, token: str) -> str | None:
        try:
            kept = self._read()
        except BadInput:  # onlookers may still watch
            return None
        return digest if (digest := kept.digest(token)) in kept.browsers else None

    def paired(self) -> dict[str, str]:
        """Each browser's name, by its id."""
        return self._read().browsers

    def new_code(self) -> str:
        """It pairs one browser, and replaces any earlier code."""
        code = "".join(secrets.choice("0123456789") for _ in range(CODE_DIGITS))
        with self._lock:
            kept = self._read(mend=True)
            kept.code = kept.digest(code)
            self._write(kept)
        return f"{code[:4]} {code[4:]}"

    def by_code(self, code: str, name: str) -> str:
        with self._lock:
            kept, token = self._read(), secrets.token_urlsafe(32)
            typed = kept.digest("".join(code.replace("-", " ").split()))
            if not hmac.compare_digest(typed.encode(), kept.code.encode()):
                raise BadInput("That code is wrong or used. `shoalwatch pair` prints a new one.")
            kept.code = ""
            self._add(kept, token, name)
            return token

    def ask_button(self, name: str, earlier: str = "") -> str:
        with self._lock:
            if any(not token or token != earlier for _, token, _ in self._still_waiting()):
                # Either could be a stranger, so the button counts for neither.
                self._waiting.append((self._clock(), "", ""))
                raise BadInput("Two browsers are asking at once. Wait a minute, or use a code.")
            self._waiting = [(self._clock(), token := secrets.token_urlsafe(32), name)]
            return token

    def grant(self) -> bool:
        """The button has been held. Says whether that paired a browser."""
        with self._lock:
            waiting, self._waiting = self._still_waiting(), []
            if len(waiting) != 1 or not waiting[0][1]:
                return False
            self._add(self._read(mend=True), *waiting[0][1:])
            return True

    def revoke(self, id: str | None = None) -> None:
        """With no id, every pairing and the code."""
        with self._lock:
            kept = self._read(mend=True)
            kept.browsers.pop(id or "", None)
            self._write(kept if id else _Kept())

    def _still_waiting(self) -> list[tuple[float, str, str]]:
        self._waiting = [ask for ask in self._waiting if self._clock() - ask[0] < BUTTON_SECONDS]
        return self._waiting

    def _add(self, kept: _Kept, token: str, name: str) -> None:
        browsers = [*kept.browsers.items(), (kept.digest(token), name)]
        kept.browsers = dict(browsers[-MAX_PAIRINGS:])
        self._write(kept)

    def _read(self, mend: bool = False) -> _Kept:
        """A damaged file pairs nobody. With `mend` it is set aside, to make way for a new one."""
        if not self._path.exists():
            return _Kept()
        text = read_text(self._path, "pairings file")
        try:
            data = parse_json(text, "it")
        except BadInput:
            data = None
        match data:
            case {"version": int(version)} if version > VERSION:
                raise BadInput(f"{self._path} was written by a newer Shoalwatch")
            case {"secret": str(secret), "code": str(code), "browsers": dict(browsers)} if (
                secret + code
            ).isascii():
                return _Kept(VERSION, secret, code, {k: str(v) for k, v in browsers.items()})
        if mend:
            self._path.rename(self._path.with_suffix(f".damaged-{secrets.token_hex(4)}"))
        return _Kept()

    def _write(self, kept: _Kept) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self._path, json.dumps(asdict(kept), indent=1).encode())
