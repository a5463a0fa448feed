"""Finds other programs. `shutil.which` would look in the current folder first on Windows, whoever filled it."""

import os
import shutil
import sys
from pathlib import Path


def find_program(*places: str) -> str | None:
    """The first that exists. A place is a name on the PATH, or an absolute path, which may hold `%VARIABLES%`."""
    return next(filter(None, (_program_at(os.path.expandvars(place)) for place in places)), None)


def named_program(setting: str) -> str | None:
    """The program that the user chose, by its name on the PATH or by any path."""
    path = os.path.expanduser(setting)  # noqa: PTH111
    return _program_at(path if Path(path).name == path else str(Path(path).absolute()))


def _program_at(place: str) -> str | None:
    paths = [Path(place)]
    if paths[0].name == place:
        name = f"{place}.exe" if sys.platform == "win32" and not paths[0].suffix else place
        paths = [Path(folder, name) for folder in os.get_exec_path()]
    return next(filter(None, (shutil.which(str(path)) for path in paths if path.is_absolute())), None)
