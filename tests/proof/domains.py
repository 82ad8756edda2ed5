"""Mail servers that sign, and the DNS in which they publish their keys."""

from base64 import b64encode
from functools import cache

import dkim
import dns.rdata
import dns.resolver
from cryptography.hazmat.primitives.asymmetric import ed25519, rsa
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, PublicFormat


@cache
def key_pair(kind):
    """The private key as dkimpy takes it, and the public one's record."""
    if kind == "rsa":
        key = rsa.generate_private_key(65537, 2048)
        private = key.private_bytes(Encoding.PEM, PrivateFormat.TraditionalOpenSSL, NoEncryption())
        public = key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
    else:
        key = ed25519.Ed25519PrivateKey.generate()
        private, public = b64encode(key.private_bytes_raw()), key.public_key().public_bytes_raw()
    return private, f"v=DKIM1; k={kind}; p={b64encode(public).decode()}"


class Domains:
    """Stands in for dnspython's resolver. A record may be an error, which is then raised."""

    def __init__(self):
        self.records, self.asked, self.failure = {}, [], None

    def resolve(self, name, kind, *, lifetime):
        self.asked.append(name)
        found = self.failure or self.records.get(name, dns.resolver.NXDOMAIN())
        if isinstance(found, Exception):
            raise found
        strings = (f'"{found[start : start + 255]}"' for start in range(0, len(found), 255))
        return [dns.rdata.from_text("IN", kind, " ".join(strings))]

    def sign(self, mail, domain=None, selector="s1", algorithm="rsa-sha256", without=(), **options):
        """`mail` is a message, or bytes if `domain` is given. `without` names headers to leave unsigned."""
        domain = domain or mail["From"].addresses[0].domain
        raw = mail if isinstance(mail, bytes) else mail.as_bytes()
        private, self.records[f"{selector}._domainkey.{domain}."] = key_pair(algorithm.partition("-")[0])
        covered = [
            name for name in dkim.DKIM(raw).default_sign_headers() if name.decode().lower() not in without
        ]
        options |= {"signature_algorithm": algorithm.encode(), "include_headers": covered}
        return dkim.sign(raw, selector.encode(), domain.encode(), private, **options) + raw
