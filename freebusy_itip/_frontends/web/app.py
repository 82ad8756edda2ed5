"""Every route that is served. A page's module has a list of its own, which is added here."""

from starlette.routing import BaseRoute
from starlette.types import ASGIApp

from freebusy_itip._frontends.web import guest_page, plan_page
from freebusy_itip._frontends.web.guard import Guard
from freebusy_itip._frontends.web.reception import Reception
from freebusy_itip._service.hosts import FindHost

ROUTES: list[BaseRoute] = [
    *guest_page.ROUTES,
    *plan_page.ROUTES,
]


def web_app(find: FindHost) -> ASGIApp:
    return Guard(ROUTES, {"reception": Reception(find)})
