"""Installs the servers that the benchmarks compare, each in an environment of its own under `.scratch`."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
THIS_CHECKOUT = str(ROOT)
# Release 1.1.0. An older pip refuses the URL without a host.
RELEASE = f"git+file://localhost{ROOT.as_uri().removeprefix('file://')}@47ea346"


def install(name: str, requirement: str) -> Path:
    """The folder of the environment's programs."""
    programs = ROOT / ".scratch" / name / "bin"
    if not programs.exists():
        subprocess.run([sys.executable, "-m", "venv", programs.parent], check=True)
    subprocess.run([programs / "python", "-m", "pip", "install", "--quiet", requirement], check=True)
    return programs


def our_command(*, release: bool) -> list[str]:
    programs = install("release", RELEASE) if release else install("internet-search", THIS_CHECKOUT)
    return [str(programs / "internet-search")]
