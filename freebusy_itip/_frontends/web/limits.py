"""How often one visitor, or one link, may ask."""

import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from ipaddress import ip_address, ip_network

from starlette.requests import HTTPConnection

_MOST_REMEMBERED = 20_000


class Allowance:
    """A bucket for each key, which refills in a minute. For one thread."""

    def __init__(self, a_minute: int, timer: Callable[[], float] = time.monotonic) -> None:
        self._size, self._timer = a_minute, timer
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def take(self, key: Hashable) -> bool:
        now = self._timer()
        left, since = self._buckets.pop(key, (self._size, now))
        left = min(self._size, left + (now - since) * self._size / 60)
        self._buckets[key] = (left - 1 if left >= 1 else left, now)
        if len(self._buckets) > _MOST_REMEMBERED:
            self._buckets.popitem(last=False)
        return left >= 1


def visitor_of(request: HTTPConnection) -> str | None:
    """None behind a proxy that does not say, since one limit for all would let anyone lock out the rest.

    Proxies append to X-Forwarded-For, so the last public address is the first that nobody could choose.
    """
    hops = ",".join(request.headers.getlist("x-forwarded-for")).split(",")
    for hop in reversed([*hops, request.client.host if request.client else ""]):
        try:
            address = ip_address(hop.strip())
        except ValueError:
            return None
        address = getattr(address, "ipv4_mapped", None) or address
        if address.is_global:
            return str(address if address.version == 4 else ip_network((address, 64), strict=False))
    return None
