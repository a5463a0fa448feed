"""Our own server, and Redis, as processes."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.standins.web import eventually

COMMAND = [sys.executable, "-m", "internet_search"]
_OFFLINE = str(Path(__file__).parent / "offline")
_INHERITED = ("COVERAGE", "HOME", "PATH", "SYSTEMROOT", "USERPROFILE", "TEMP")


def environment(settings):
    inherited = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED)}
    return (
        inherited
        | {"PYTHONPATH": _OFFLINE, "INTERNET_SEARCH_PASSAGE_MODEL": "off", "INTERNET_SEARCH_BROWSER": "off"}
        | {f"INTERNET_SEARCH_{name.upper()}": str(value) for name, value in settings.items()}
    )


class StdioServer(subprocess.Popen):
    """Our server, with a client that sends nothing unless it is told to."""

    def __init__(self, env, command=(*COMMAND, "serve"), **options):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        super().__init__(command, env=env, **pipes, **options)
        hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        self.send("initialize", hello, id=0)
        self.send("notifications/initialized", {})

    def send(self, method, params, **extra):
        self.stdin.write(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **extra}).encode() + b"\n")
        self.stdin.flush()

    def ask(self, method, params):
        self.send(method, params, id=1)
        return next(message for message in map(json.loads, self.stdout) if message["id"] == 1)

    def call(self, name, **arguments):
        return self.ask("tools/call", {"name": name, "arguments": arguments})["result"]["structuredContent"]


def stdio_client(env, command=(*COMMAND, "serve")):
    from mcp import Client, StdioServerParameters

    return Client(StdioServerParameters(command=str(command[0]), args=list(command[1:]), env=env))


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def log_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()] if path.exists() else []


@contextmanager
def http_server(settings, log_file, *options, program=COMMAND):
    """Gives the process, with its base URL as `url`."""
    command = [*program, "serve", "--transport", "http", "--port", "0", *options]
    with subprocess.Popen(command, env=environment(settings | {"log_file": log_file})) as process:
        try:
            eventually(lambda: log_lines(log_file) or process.poll(), 120)
            port = log_lines(log_file)[0]["port"]
            process.url = f"http://127.0.0.1:{port}"
            yield process
        finally:
            process.terminate()


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://:redis-secret@127.0.0.1:{self.port}/0"
        self.start()

    def start(self):
        command = [
            "redis-server",
            "--bind",
            "127.0.0.1",
            "--port",
            str(self.port),
            "--save",
            "",
            "--requirepass",
            "redis-secret",
        ]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        assert eventually(lambda: is_listening(self.port))

    def stop(self):
        self._process.kill()
        self._process.wait()
