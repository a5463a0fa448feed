"""Configuration blocks for MCP clients."""

import json
import re
import sys
import sysconfig
from pathlib import Path

from internet_search.core.text import one_line
from internet_search.errors import ValidationError

_NAME = "internet-search"
_IS_WINDOWS = sys.platform == "win32"
_DEVIN = r"%APPDATA%\devin\mcp_config.json" if _IS_WINDOWS else "~/.config/devin/mcp_config.json"
# Each client, and where its configuration lives.
CLIENTS = {
    "claude-desktop": "claude_desktop_config.json (Settings, Developer, Edit Config)",
    "claude-code": ".mcp.json in your project",
    "cursor": "~/.cursor/mcp.json",
    "vscode": ".vscode/mcp.json in your workspace",
    "lm-studio": "mcp.json (Program, Install, Edit mcp.json)",
    "codex": "~/.codex/config.toml",
    "gemini-cli": "~/.gemini/settings.json",
    "windsurf": f"~/.codeium/windsurf/mcp_config.json, or {_DEVIN} for Devin Desktop",
    "devin": _DEVIN,
    "zed": "Zed's settings.json",
    "opencode": "opencode.json in your project, or ~/.config/opencode/opencode.json",
    "cline": "cline_mcp_settings.json (MCP Servers, Configure)",
}


def configuration(name: str) -> tuple[str, str]:
    """The block and the place for it. Clients start servers with a bare PATH, so the command is absolute."""
    wanted = _letters(name)
    client = next((client for client in CLIENTS if wanted in (_letters(client), client.removesuffix("-cli"))), None)
    if client is None:
        raise ValidationError(f"CLIENT must be one of {', '.join(CLIENTS)}; got {one_line(name, 80)}.")
    script = Path(sysconfig.get_path("scripts"), _NAME + ".exe" * _IS_WINDOWS)
    command = [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "internet_search"]
    return _block(client, command[0], [*command[1:], "serve"]), CLIENTS[client]


def write_new_file(path: Path, block: str) -> None:
    """A file that exists may name other servers, so it is never replaced."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("x", encoding="utf-8") as file:
            file.write(block + "\n")
    except OSError as error:
        advice = "Leave out --output, and add the block to that file." if path.is_file() else "Check --output."
        raise ValidationError(f"Cannot create {one_line(str(path))}: {error.strerror}. {advice}") from None


def _block(client: str, command: str, arguments: list[str]) -> str:
    server = {"command": command, "args": arguments}
    if client == "codex":
        return f"[mcp_servers.{_NAME}]\ncommand = {_toml(command)}\nargs = {_toml(arguments)}"
    key, entry = {
        "vscode": ("servers", {"type": "stdio", **server}),
        "zed": ("context_servers", {**server, "env": {}}),
        "opencode": ("mcp", {"type": "local", "command": [command, *arguments]}),
    }.get(client, ("mcpServers", server))
    # Only ASCII survives every console and pipe on Windows, so other letters are escaped.
    return json.dumps({key: {_NAME: entry}}, indent=2)


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _toml(value: object) -> str:
    """TOML's strings are JSON's, but have no surrogate pairs."""
    return re.sub(r"[^ -~]", lambda letter: f"\\U{ord(letter[0]):08x}", json.dumps(value, ensure_ascii=False))
