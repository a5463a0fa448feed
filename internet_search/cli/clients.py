"""Configuration blocks for MCP clients."""

import json
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from internet_search.core.text import one_line
from internet_search.errors import ValidationError

_NAME = "internet-search"
# Each client, and where its configuration lives.
CLIENTS = {
    "claude-desktop": "claude_desktop_config.json (Settings, Developer, Edit Config)",
    "claude-code": ".mcp.json in your project",
    "cursor": "~/.cursor/mcp.json",
    "vscode": ".vscode/mcp.json in your workspace",
    "lm-studio": "mcp.json (Program, Install, Edit mcp.json)",
    "codex": "~/.codex/config.toml",
}


def configuration(name: str) -> tuple[str, str]:
    """The block and the place for it. Clients start servers with a bare PATH, so the command is absolute."""
    client = next((client for client in CLIENTS if _letters(client) == _letters(name)), None)
    if client is None:
        raise ValidationError(f"CLIENT must be one of {', '.join(CLIENTS)}; got {one_line(name, 80)}.")
    script = shutil.which(_NAME, path=sysconfig.get_path("scripts"))
    command = str(Path(script or sys.executable).absolute())
    arguments = ["serve"] if script else ["-m", "internet_search", "serve"]
    if client == "codex":
        block = f"[mcp_servers.{_NAME}]\ncommand = {_json(command)}\nargs = {_json(arguments)}"
    elif client == "vscode":
        block = _json({"servers": {_NAME: {"type": "stdio", "command": command, "args": arguments}}}, indent=2)
    else:
        block = _json({"mcpServers": {_NAME: {"command": command, "args": arguments}}}, indent=2)
    return block, CLIENTS[client]


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)
