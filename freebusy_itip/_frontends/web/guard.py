"""What stands before every route: the limits, the path prefix, the headers, and plain answers to errors."""

import logging
import traceback
from collections.abc import Callable, Mapping, Sequence
from http import HTTPStatus

import anyio
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Match, Router
from starlette.types import Message, Receive, Scope, Send

from freebusy_itip._core.model.errors import BadSettings, TryLater
from freebusy_itip._frontends.web.limits import Allowance, visitor_of
from freebusy_itip._frontends.web.pages import content_policy

log = logging.getLogger(__name__)

LARGEST_BODY = 64 * 1024  # bytes
REQUESTS_A_MINUTE = 240  # from one visitor
_BODY_PATIENCE = 10  # seconds
_DEEPEST_PREFIX = 8
_HEADERS = {
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex, nofollow, noarchive",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}

Problem = Callable[[Request, int, Mapping[str, str] | None], Response]  # from a status, and its headers


class Guard:
    def __init__(self, routes: Sequence[BaseRoute], state: dict[str, object], problem: Problem) -> None:
        self._router, self._state, self._problem = Router(routes, redirect_slashes=False), state, problem
        self._visitors = Allowance(REQUESTS_A_MINUTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._router(scope, receive, send)
            return

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS | {"Content-Security-Policy": content_policy()})
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        # With "app" set, the router raises its refusals, which then get our pages.
        scope = {**scope, "app": self, "state": dict(self._state), "path": self._without_prefix(scope)}
        request = Request(scope, receive)
        try:
            self._count(request)
            await self._router(scope, _replay(await _body_of(request), receive), send_guarded)
        except ClientDisconnect:
            pass
        except Exception as error:  # noqa: BLE001 - the server would log it with its text, and show no page
            await self._problem(request, *_status_for(error))(scope, receive, send_guarded)

    def _without_prefix(self, scope: Scope) -> str:
        """A proxy may pass the public address's path on, or take it off."""
        parts = scope["path"].split("/", _DEEPEST_PREFIX + 1)
        for depth in range(1, len(parts)):
            tried = {**scope, "path": "/" + "/".join(parts[depth:])}
            if any(route.matches(tried)[0] is not Match.NONE for route in self._router.routes):
                return str(tried["path"])
        return str(scope["path"])

    def _count(self, request: Request) -> None:
        if (visitor := visitor_of(request)) and not self._visitors.take(visitor):
            raise HTTPException(HTTPStatus.TOO_MANY_REQUESTS)


async def _body_of(request: Request) -> bytes:
    body = b""
    with anyio.move_on_after(_BODY_PATIENCE):
        async for chunk in request.stream():
            body += chunk
            if len(body) > LARGEST_BODY:
                raise HTTPException(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        return body
    raise HTTPException(HTTPStatus.REQUEST_TIMEOUT)


def _replay(body: bytes, then: Receive) -> Receive:
    unread = [{"type": "http.request", "body": body}]

    async def receive() -> Message:
        return unread.pop() if unread else await then()

    return receive


def _status_for(error: Exception) -> tuple[int, Mapping[str, str] | None]:
    if isinstance(error, HTTPException):
        return error.status_code, error.headers
    if isinstance(error, TryLater | BadSettings):
        log.warning("A page could not be served: %s", error)
        return HTTPStatus.SERVICE_UNAVAILABLE, None
    # Not the error's own text, which might repeat the link.
    where = "".join(traceback.format_tb(error.__traceback__))
    log.error("A page failed with %s:\n%s", type(error).__name__, where)
    return HTTPStatus.INTERNAL_SERVER_ERROR, None
