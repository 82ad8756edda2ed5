"""A DNS that is only a table. As a program, it runs `freebusy` with the table in FAKE_DNS."""

import json
import os
import sys

import dns.rdata
import dns.resolver


class FakeDns:
    def __init__(self, records=None):
        """By name and type, as in {"example.org MX": ["10 mx.example.org."]}."""
        self.records = records or {}

    def resolve(self, qname, rdtype, *, lifetime):
        found = self.records.get(f"{qname.rstrip('.')} {rdtype}", dns.resolver.NXDOMAIN())
        if isinstance(found, Exception):
            raise found
        return [dns.rdata.from_text("IN", rdtype, text) for text in found]


if __name__ == "__main__":
    from freebusy_itip._frontends.cli import main

    dns.resolver.default_resolver = FakeDns(json.loads(os.environ["FAKE_DNS"]))
    sys.exit(main())
