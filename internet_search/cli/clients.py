"""Configuration blocks for MCP clients."""

import json
import re
import shutil
import sys
import sysconfig
from pathlib import Path

from internet_search.config.settings import PREFIX
from internet_search.core.text import one_line
from internet_search.errors import ValidationError

_NAME = "internet-search"
# Claude Code refuses a result of more than 25,000 tokens.
_CLAUDE_CODE_SETTINGS = {f"{PREFIX}MCP_MAX_RESULT_BYTES": "70000"}
# Each client, and where its configuration lives.
CLIENTS = {
    "claude-desktop": "claude_desktop_config.json (Settings, Developer, Edit Config)",
    "claude-code": ".mcp.json in your project",
    "cursor": "~/.cursor/mcp.json",
    "vscode": ".vscode/mcp.json in your workspace",
    "lm-studio": "mcp.json (Program, Install, Edit mcp.json)",
    "codex": "~/.codex/config.toml",
    "gemini-cli": "~/.gemini/settings.json",
    "windsurf": "~/.codeium/windsurf/mcp_config.json",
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
    script = shutil.which(_NAME, path=sysconfig.get_path("scripts"))
    command = str(Path(script or sys.executable).absolute())
    return _block(client, command, ["serve"] if script else ["-m", "internet_search", "serve"]), CLIENTS[client]


def _block(client: str, command: str, arguments: list[str]) -> str:
    server = {"command": command, "args": arguments}
    if client == "codex":
        return f"[mcp_servers.{_NAME}]\ncommand = {_json(command)}\nargs = {_json(arguments)}"
    key, entry = {
        "claude-code": ("mcpServers", {**server, "env": _CLAUDE_CODE_SETTINGS}),
        "vscode": ("servers", {"type": "stdio", **server}),
        "zed": ("context_servers", {**server, "env": {}}),
        "opencode": ("mcp", {"type": "local", "command": [command, *arguments]}),
    }.get(client, ("mcpServers", server))
    return _json({key: {_NAME: entry}}, indent=2)


def _letters(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.lower())


def _json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, indent=indent, ensure_ascii=False)
