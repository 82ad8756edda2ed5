"""DKIM's public keys, from DNS."""

import dns.exception
import dns.resolver

from freebusy_itip._core.model.errors import TryLater


def key_records(name: str, seconds: float) -> list[bytes]:
    """Empty only if DNS says that there are none. Raises TryLater if it does not say."""
    try:
        answer = dns.resolver.get_default_resolver().resolve(f"{name}.", "TXT", lifetime=seconds)
    except (dns.resolver.NXDOMAIN, dns.resolver.NoAnswer):
        return []
    except (dns.exception.DNSException, OSError) as error:
        raise TryLater(f"DNS gives no answer for {name}.") from error
    return [b"".join(record.strings) for record in answer]
