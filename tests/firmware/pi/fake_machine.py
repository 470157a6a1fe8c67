"""A fresh Raspberry Pi OS in a folder. Its commands are recorded, and never run."""

from firmware.pi.machine import Machine
from tests.hardware.fake_gpio import PI_4

CONFIG = "# caf\xe9\r\n#dtparam=spi=on\r\ndtparam=audio=on\r\n[cm5]\r\ndtoverlay=dwc2".encode(
    "cp1252"
)


class FakePi:
    def __init__(self, root, model=PI_4, codename="bookworm"):
        self.root, self.commands, self.failing = root, [], None
        self.put("/proc/device-tree/model", f"{model}\0")
        self.put("/etc/os-release", f"VERSION_CODENAME={codename}\n")
        self.put("/etc/passwd", "root:x:0:0::/root:/bin/sh\n")
        self.put("/etc/group", "video:x:44:\ngpio:x:993:\nspi:x:989:\n")
        self.put("/boot/firmware/config.txt", CONFIG)

    def machine(self, **options):
        return Machine(self.root, self._execute, **options)

    def put(self, name, data=""):
        path = self.root / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)

    def files(self):
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {f"/{path.relative_to(self.root).as_posix()}": path.read_bytes() for path in paths}

    def _execute(self, command):
        self.commands.append(" ".join(command))
        users, ours = self.machine().read("/etc/passwd"), "shoalwatch:x:999:999:::\n"
        if self.failing and self.failing in self.commands[-1]:
            return 1
        if command[0] in ("useradd", "userdel"):
            if (ours in users) == (command[0] == "useradd"):
                return 9
            self.put("/etc/passwd", users.replace(ours, "") if ours in users else users + ours)
        if "venv" in command:
            self.put("/opt/shoalwatch/pyvenv.cfg")
        return 0
