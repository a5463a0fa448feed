"""Who may use the HTTP server: one check of Host, Origin and token in front of every route."""

import hmac
from collections.abc import Iterable

from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from internet_search.config.settings import PREFIX

_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
# Load balancers probe by address and without a token. The reply reveals nothing.
_OPEN_PATH = "/healthz"


def security_settings(hosts: Iterable[str]) -> TransportSecuritySettings:
    """A host that is given without a port is allowed on any."""
    named = [*_LOOPBACK_NAMES, *hosts]
    bare = [host.removesuffix(":*") for host in named if host.endswith((":*", "]")) or ":" not in host]
    allowed = [*named, *bare, *(f"{host}:*" for host in bare)]
    origins = [f"{scheme}://{host}" for host in allowed for scheme in ("http", "https")]
    return TransportSecuritySettings(allowed_hosts=allowed, allowed_origins=origins)


class AccessControl:
    def __init__(self, app: ASGIApp, security: TransportSecuritySettings, token: str | None) -> None:
        self._app = app
        self._security = TransportSecurityMiddleware(security)
        self._token = token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_guarded = scope["type"] == "http" and scope["path"] != _OPEN_PATH
        refusal = await self._refusal(Request(scope)) if is_guarded else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if refusal := await self._security.validate_request(request):
            advice = f"{bytes(refusal.body).decode()}. To allow it, add its host to {PREFIX}MCP_ALLOWED_HOSTS."
            return PlainTextResponse(advice, refusal.status_code)
        if self._token is None:
            return None
        scheme, _, offered = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(offered.strip().encode(), self._token.encode()):
            return None
        return PlainTextResponse("Send the token as `Authorization: Bearer ...`.", 401, {"WWW-Authenticate": "Bearer"})
