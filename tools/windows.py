"""Runs tests on Windows' own Python and wheels, under Wine: `python -m tools.windows [PYTEST ARGUMENTS]`.

It needs Debian's wine, wine64 and binutils, and micromamba. What it builds stays in .scratch/windows for the next run.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tools.corpus import CORPUS_DIR

_VERSION = "3.12"
_ROOT = Path(__file__).parents[1]
_HOME = _ROOT / ".scratch" / "windows"
_PREFIX, _BASE = _HOME / "wine", _HOME / "python"
# A user's name is part of most installations' paths.
_VENV = _HOME / "José 李" / "venv"
_PACKAGES = _VENV / "Lib" / "site-packages"
_PYTHON = _VENV / "Scripts" / "python.exe"
_ENVIRONMENT = os.environ | {
    "WINEPREFIX": str(_PREFIX),
    "WINEDEBUG": "-all",
    # Microsoft's own C runtime, which comes with this Python, is used in place of Wine's.
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winemenubuilder.exe=;winedbg.exe=;ucrtbase=n,b",
    # Wine says that it has made a symbolic link, and makes none, so a downloaded model would vanish.
    "HF_HUB_DISABLE_SYMLINKS": "1",
    "LC_ALL": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "",
}
# What touches sockets, processes, files or stdio.
_DEFAULT_TESTS = (
    "tests/test_logs.py",
    "tests/test_programs.py",
    "tests/test_settings.py",
    "tests/cache",
    "tests/cli",
    "tests/concurrency",
    "tests/net",
    "tests/server/test_http.py",
    "tests/server/test_stdio.py",
    # These repeat one thing hundreds of times, and under Wine each system call is a round trip to another process.
    "-k not (lose_no_hits or keep_the_same_entries or frees_its_body or nobody_reads_the_log)",
)


def main(pytest_arguments: list[str]) -> int:
    _PREFIX.mkdir(parents=True, exist_ok=True)
    try:
        _start_wine()
        if not _PYTHON.exists():
            _make_environment()
        _install_wheel()
        # CI lets no test skip on Linux, but Windows lacks what some tests are about.
        options = {"PYTEST_ADDOPTS": "", "CORPUS_DIR": _on_windows(CORPUS_DIR) if CORPUS_DIR.is_dir() else ""}
        return _python(_PYTHON, "-m", "pytest", *(pytest_arguments or _DEFAULT_TESTS), check=False, **options)
    finally:
        subprocess.run(["wineserver", "-k"], env=_ENVIRONMENT, check=False)


def _start_wine() -> None:
    # Wine's services inherit the output of whatever starts them, and would keep a pipe open for ever.
    with (_HOME / "wine.log").open("wb") as log:
        for command in ("wineserver -p", "wine wineboot", "wine winecfg -v win10"):
            _run(*command.split(), stdin=subprocess.DEVNULL, stdout=log, stderr=log)


def _make_environment() -> None:
    shutil.rmtree(_BASE, ignore_errors=True)
    source = ("--platform", "win-64", "--override-channels", "--channel", "conda-forge")
    _run("micromamba", "create", "--quiet", "--yes", "--prefix", _BASE, *source, f"python={_VERSION}")
    # Wine 8 crashes in WMI, which the `platform` module can do without.
    (_BASE / "DLLs" / "_wmi.pyd").unlink()
    # It also lacks the library from which wheels written in Rust take random numbers.
    exports = _HOME / "bcryptprimitives.def"
    exports.write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n", encoding="ascii")
    library = _PREFIX / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    _run("ld", "-m", "i386pep", "--dll", "-e", "0", "-o", library, exports)
    _python(_BASE / "python.exe", "-m", "venv", "--without-pip", _on_windows(_VENV))


def _install_wheel() -> None:
    """uv fetches the dependencies, which is quick. Windows' pip installs our wheel, and so writes its commands."""
    uv = (sys.executable, "-m", "uv", "--quiet")
    _run(*uv, "build", "--clear", "--out-dir", _HOME / "dist", _ROOT)
    wheel = next((_HOME / "dist").glob("*.whl"))
    target = ("--python-platform", "windows", "--python-version", _VERSION, "--target", _PACKAGES)
    _run(*uv, "pip", "install", "--only-binary", ":all:", *target, f"{wheel}[test]")
    pip = next((_BASE / "Lib" / "ensurepip" / "_bundled").glob("pip-*.whl")) / "pip"
    options = ("--quiet", "--no-index", "--no-deps", "--no-compile", "--force-reinstall", "--no-warn-script-location")
    _python(_PYTHON, _on_windows(pip), "install", *options, _on_windows(wheel))


def _python(program: Path, *arguments: str, check: bool = True, **variables: str) -> int:
    """Under Wine, Python refuses a Unix file or terminal as a standard stream, so all three are pipes."""
    command = ["wine", str(program), *arguments]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=_ENVIRONMENT | variables, cwd=_ROOT, bufsize=0, **streams) as process:
        process.stdin.close()
        while output := process.stdout.read(65_536):
            os.write(1, output)
    if check and process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return process.returncode


def _on_windows(path: Path) -> str:
    return "Z:" + str(path.resolve()).replace("/", "\\")


def _run(*command: object, **options: object) -> None:
    subprocess.run(list(map(str, command)), env=_ENVIRONMENT, check=True, **options)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
