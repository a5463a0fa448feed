"""Finds the browser to run, and says what to do when there is none."""

from importlib.util import find_spec

from internet_search.config.settings import PREFIX
from internet_search.core.programs import find_program, named_program
from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError

_USUAL_PLACES = (
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "chromium",
    "chromium-browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    r"%ProgramFiles%\Google\Chrome\Application\chrome.exe",
    r"%LocalAppData%\Google\Chrome\Application\chrome.exe",
    r"%ProgramFiles(x86)%\Microsoft\Edge\Application\msedge.exe",
    # Some MCP clients pass on neither of the variables for programs.
    r"%SystemDrive%\Program Files\Google\Chrome\Application\chrome.exe",
    r"%SystemDrive%\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)


class NoBrowserError(UnsupportedContentError):
    """The browser is switched off or not installed."""


class BrokenBrowserError(UnsupportedContentError):
    """A browser is named or installed, but does not start."""


def find_executable(setting: str | None) -> str | None:
    """The browser's path, or `None` for Playwright's own. Raises if the setting or a missing package rules both out."""
    if setting == "off":
        raise NoBrowserError(f"The browser is switched off by {PREFIX}BROWSER.")
    if not find_spec("playwright"):
        raise NoBrowserError("To read such pages, run pip install playwright, and install Chrome, Edge or Chromium.")
    path = named_program(setting) if setting else find_program(*_USUAL_PLACES)
    if setting and not path:
        raise BrokenBrowserError(f"{PREFIX}BROWSER names {one_line(setting, 200)}, which is not a program.")
    return path


def launch_failure(message: str) -> UnsupportedContentError:
    """Playwright's `message` runs to pages of flags and logs."""
    if "Executable doesn't exist" in message:
        return NoBrowserError(
            "No browser was found. Install Chrome, Edge or Chromium, or run playwright install chromium, "
            f"or put a browser's path in {PREFIX}BROWSER."
        )
    if "sandboxing failed" in message or "No usable sandbox" in message:
        return BrokenBrowserError(
            "The browser cannot start its sandbox, as happens for root and in many containers. Run as another user, "
            f"or set {PREFIX}BROWSER_SANDBOX=false if the container isolates it."
        )
    reason = one_line(message.partition("\n")[0], 200)
    return BrokenBrowserError(f"The browser did not start ({reason}). Check {PREFIX}BROWSER.")
