"""The files in deploy/postfix, in front of real workers."""

import signal
import smtplib

import dkim
import pytest

from freebusy_itip._adapters.mail.lmtp import LmtpListener
from server_fixtures.ports import free_port
from tests.many_owners.firm import BOOKED_ONCE, DOMAIN, Member, until
from tests.proof.domains import Domains

pytestmark = [pytest.mark.system, pytest.mark.slow]

# The command, with the given keys in place of DNS.
WITH_KEYS = """
import sys, dns.resolver
from freebusy_itip._frontends.cli import main
from tests.proof.domains import Domains
dns.resolver.default_resolver = Domains()
dns.resolver.default_resolver.records = {records!r}
sys.exit(main())
"""


def test_every_mail_is_acted_on_once_though_a_worker_is_killed(firm, workers, postfix):
    steady, victim = workers
    homes = {f"owner{number}": workers[number % 2] for number in range(12)}
    members = [firm.hire(home.folder, name, mail={"trust_authserv": None}) for name, home in homes.items()]
    steadys, victims, domains = members[::2], members[1::2], Domains()
    introductions = {one.name: domains.sign(one.introduction(dmarc=None), DOMAIN) for one in members}
    program = ["-c", WITH_KEYS.format(records=domains.records)]
    postfix.start(DOMAIN, {one.agent: homes[one.name].lmtp for one in members})
    for worker in workers:
        worker.start(*program)

    def introduce(some):
        for one in some:
            postfix.send(introductions[one.name], one.email, [one.agent])

    def pick(some):
        for one in some:
            offer, *_ = steady.until(lambda one=one: firm.sent_to(one.guest))
            postfix.send(one.pick(offer), one.guest, [one.agent])

    introduce(victims[:4])
    victim.until(lambda: any(one.app.events("Work") for one in victims[:4]))
    victim.stop(signal.SIGKILL)
    introduce(members)  # so four come twice, as when a worker dies before its answer
    pick(steadys)
    steady.until(lambda: all(firm.outcome(one) == BOOKED_ONCE for one in steadys))
    assert postfix.queued() >= len(victims)

    victim.start(*program)
    pick(victims)
    victim.until(lambda: postfix.queued() == 0 and all(firm.sent_to(one.email) for one in victims))
    assert [worker.stop() for worker in workers] == [0, 0]
    assert [firm.outcome(one) for one in members] == [BOOKED_ONCE] * len(members)
    assert "status=bounced" not in postfix.log


def test_a_signature_survives_a_forged_verdict_does_not_and_nothing_is_relayed(postfix):
    ann, domains, port, received = Member("ann"), Domains(), free_port(), []
    head = ann.introduction(dmarc=None).partition(b"Content-Type")[0] + b"Bcc: x@alpen.example\r\n"
    attached = f"Authentication-Results: quoted\r\n\r\nGrüße\r\n.\r\n{'x' * 3000}\r\n".encode()
    signed = domains.sign(head + b"Content-Type: message/rfc822\r\n\r\n" + attached, DOMAIN)
    forged = b"authentication-results : mx.example.org;\r\n dmarc=pass header.from=firm.example\r\n"
    listener = LmtpListener(("127.0.0.1", port), lambda _: received.append)
    listener.start()
    try:
        postfix.start(DOMAIN, {ann.email: port})
        postfix.send(forged + signed, ann.email, [ann.agent])
        (raw,) = until(lambda: received, explain=lambda: postfix.log)
    finally:
        listener.stop()
    assert raw.endswith(signed)
    assert b"dmarc=pass" not in raw
    assert dkim.verify(raw, dnsfunc=lambda name, **_: domains.records[name.decode()].encode())

    with pytest.raises(smtplib.SMTPRecipientsRefused) as refusal:
        postfix.send(signed, ann.email, [ann.guest, f"nobody@{DOMAIN}"])
    assert [code for code, _ in refusal.value.recipients.values()] == [554, 550]
