"""MCP over HTTP: stateless streamable HTTP and legacy SSE on one port."""

import asyncio
import ipaddress
import logging
import socket
from types import FrameType

import uvicorn
from mcp.server.sse import SseServerTransport
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sse_starlette.sse import AppStatus
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from internet_search.config.settings import PREFIX, CommandSettings
from internet_search.errors import ValidationError
from internet_search.server.access import AccessControl, security_settings
from internet_search.server.prometheus import registry_for
from internet_search.server.service import Service

logger = logging.getLogger(__name__)

# Longer than the minute for which proxies and clients keep an idle connection, so that they close it first.
_KEEP_ALIVE_SECONDS = 75


def serve_http(
    service: Service, settings: CommandSettings, *, host: str, port: int, allow_anyone: bool, drain_seconds: float
) -> None:
    listener = _listen(host.strip("[]"), port, may_be_public=allow_anyone or settings.mcp_auth_token is not None)
    address, port = listener.getsockname()[:2]
    own_names = [] if ipaddress.ip_address(address).is_unspecified else [host.strip("[]"), address]
    hosts = [*(f"[{name}]" if ":" in name else name for name in own_names), *settings.mcp_allowed_hosts]
    config = uvicorn.Config(
        _app(service, hosts, settings.mcp_auth_token),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_keep_alive=_KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=int(drain_seconds) + 2,
    )
    logger.info("listening", extra={"host": address, "port": port})
    _DrainingServer(config, service).run([listener])


def _listen(host: str, port: int, *, may_be_public: bool) -> socket.socket:
    try:
        answers = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(answers, key=lambda answer: answer[0] != socket.AF_INET)
        if not (may_be_public or ipaddress.ip_address(address[0]).is_loopback):
            raise ValidationError(
                f"Anyone who can reach {host} could use this server. Set {PREFIX}MCP_AUTH_TOKEN, "
                "or pass --allow-unauthenticated if that is meant."
            )
        # asyncio turns Nagle's delay off only on sockets that name their protocol.
        listener = socket.create_server(address, family=family)
        return socket.socket(family, proto=socket.IPPROTO_TCP, fileno=listener.detach())
    except (OSError, UnicodeError) as error:
        raise ValidationError(f"Cannot listen on --host {host} --port {port}: {error}.") from None


def _app(service: Service, hosts: list[str], token: str | None) -> ASGIApp:
    security = security_settings(hosts)
    registry = registry_for(service)
    legacy = SseServerTransport("/messages", security)
    legacy_server = service.server("sse")

    async def stream(scope: Scope, receive: Receive, send: Send) -> None:
        async with legacy.connect_sse(scope, receive, send) as (incoming, outgoing):
            await legacy_server.run(incoming, outgoing, legacy_server.create_initialization_options())

    routes = [
        Route("/sse", _Endpoint(stream), methods=["GET"]),
        Route("/messages", _Endpoint(legacy.handle_post_message)),
        Route("/healthz", JSONResponse({"status": "ok"}), methods=["GET"]),
        Route("/metrics", lambda request: Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)),
    ]
    app = service.server("http").streamable_http_app(
        stateless_http=True, transport_security=security, custom_starlette_routes=routes
    )
    return AccessControl(app, security, token)


class _Endpoint:
    """Starlette calls a function with a request, but any other callable as an ASGI application."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await self._app(scope, receive, send)


class _DrainingServer(uvicorn.Server):
    """On a signal it stops listening, lets the calls under way answer, and only then ends the event streams."""

    def __init__(self, config: uvicorn.Config, service: Service) -> None:
        super().__init__(config)
        self._service = service
        AppStatus.disable_automatic_graceful_drain()  # type: ignore[no-untyped-call]

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        self.force_exit, self.should_exit = self.should_exit, True

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        ending = asyncio.create_task(self._end_streams_when_idle())
        await super().shutdown(sockets)
        ending.cancel()

    async def _end_streams_when_idle(self) -> None:
        idle_checks = 0
        # The second check gives the last answer time to be written.
        while idle_checks < 2:
            await asyncio.sleep(0.1)
            idle_checks = 0 if self._service.calls_in_flight else idle_checks + 1
        AppStatus.should_exit = True
