"""Other programs are found where they were installed, and never in a folder that a stranger may have filled."""

import os
import sys
from pathlib import Path

import pytest

from internet_search.core.programs import find_program, named_program
from internet_search.net.browser.executable import find_executable

EXE = ".exe" if sys.platform == "win32" else ""


def make_program(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch(0o755)
    return str(path)


@pytest.fixture(autouse=True)
def _in_a_cloned_project(tmp_path, monkeypatch):
    for name in ("chromium", "chromium.cmd", "chromium.exe", "%NO_SUCH%/chromium.exe"):
        make_program(tmp_path / "project" / name)
    monkeypatch.chdir(tmp_path / "project")
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", str(tmp_path / "bin")]))


def test_the_current_folder_is_never_searched(tmp_path):
    assert (find_program("chromium", "%NO_SUCH%/chromium.exe"), named_program("chromium")) == (None, None)
    assert Path(find_executable(None) or "/").resolve().parent != Path.cwd()
    installed = make_program(tmp_path / "bin" / f"chromium{EXE}")
    assert find_program("no-such", "chromium") == named_program("chromium") == installed


def test_the_user_may_name_a_program_by_any_path(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    path = tmp_path / "project" / "chromium.exe"
    assert {named_program(each) for each in ("./chromium.exe", "~/project/chromium.exe", str(path))} == {str(path)}


if sys.platform == "win32":

    def test_edge_is_found_with_the_few_variables_that_a_client_passes_on(tmp_path, monkeypatch):
        for name in ("ProgramFiles", "ProgramFiles(x86)", "LocalAppData"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("SystemDrive", str(tmp_path))
        monkeypatch.chdir(tmp_path)
        edge = make_program(tmp_path / "Program Files (x86)" / "Microsoft" / "Edge" / "Application" / "msedge.exe")
        assert find_executable(None) == edge
