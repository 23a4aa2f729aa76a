"""Refuses a request by its headers alone, and puts security headers on every response."""

from collections.abc import Iterable

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY = 5_000_000
TOO_LARGE = f"a request's body can have at most {MAX_BODY:,} bytes"

_POLICY = (
    b"default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    b"img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = [
    (b"content-security-policy", _POLICY),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
]


def problem(status: int, cause: str) -> JSONResponse:
    # A cause can quote the request, and so hold half of a surrogate pair.
    return JSONResponse({"detail": cause.encode(errors="backslashreplace").decode()}, status)


class Guard:
    """Keeps other sites out, though their scripts run in a browser that can reach this server.

    One that points its own name at this address fails the Host check. Any other needs a CORS
    preflight to post JSON, and none is granted.
    """

    def __init__(self, app: ASGIApp, hosts: Iterable[str]) -> None:
        self._app = app
        self._hosts = {"localhost", "127.0.0.1", "::1", *map(_host_name, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_secured)

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = _host_name(headers.get("host", ""))
        if host not in self._hosts and host != (scope.get("server") or [None])[0]:
            return problem(400, f"this server does not answer to {host!r:.80}; see --allow-host")
        length = headers.get("content-length", "")
        if length.isdecimal() and int(length) > MAX_BODY:
            return problem(413, TOO_LARGE)
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and kind != "application/json":
            return problem(415, "send JSON, with the header Content-Type: application/json")
        return None


def _host_name(host: str) -> str:
    """Without its port, or the brackets of an IPv6 address."""
    if host.startswith("["):
        return host[1:].partition("]")[0].lower()
    return (host.partition(":")[0] if host.count(":") == 1 else host).lower()
