"""`make bench`: runs every `bench_*` module here, or those named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

if __name__ == "__main__":
    found = sorted(
        path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
    )
    failures = 0
    for name in sys.argv[1:] or found:
        print(f"\n== {name}", flush=True)
        failures += subprocess.call([sys.executable, "-m", f"benchmarks.bench_{name}"]) != 0
    sys.exit(failures)
