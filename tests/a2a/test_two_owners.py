"""Ana and Ben are set up as docs/a2a.md says, and served by a real `freebusy run`, Radicale and SMTP."""

import json
import secrets
import tomllib
from email.policy import SMTP

import pytest
from icalendar import Calendar

from freebusy_itip._frontends.cli import main
from server_fixtures.ports import free_port
from tests.many_owners.conftest import firm, worker, workers
from tests.many_owners.firm import DOMAIN, NOW, hand_over
from tests.support.mail import AUTHSERV, answers_in, written
from tests.support.office import INTRODUCTION, toml
from tests.support.people import jan

__all__ = ["firm", "worker", "workers"]

pytestmark = pytest.mark.slow


def test_two_owners_agree_by_a2a_and_book_by_itip_and_a_dead_peer_leads_to_mail(
    firm, workers, monkeypatch, capsys
):
    (anas, bens), port = workers, free_port()
    monkeypatch.setenv("TOKEN_FOR_BEN", secrets.token_hex(32))
    bens_tables = {
        "web": {"url": f"http://127.0.0.1:{port}/office"},
        "groups.Work": {"windows": "mon-fri 15:00-16:00"},
        "allowlist": {f"ana@{DOMAIN}": "book"},
        "peers.ana": {"addresses": f"ana@{DOMAIN}", "incoming_token_env": "TOKEN_FOR_BEN"},
    }
    ana, ben = firm.hire(anas.folder, "ana"), firm.hire(bens.folder, "ben", **bens_tables)
    firm.hire(bens.folder, "bo", web=bens_tables["web"])

    def run(config, *command, now=NOW):
        main(["--config", str(config), "--now", now.isoformat(), *command])
        return capsys.readouterr().out

    def introduce(subject):
        mail = written(ana.email, [ben.email], INTRODUCTION, cc=[ana.agent], sent=NOW, subject=subject)
        return mail.as_bytes(policy=SMTP)

    def relay(to, method, worker):
        (mail,) = worker.until(lambda: [one for one in firm.sent_to(to) if one.method == method])
        verdict = f"Authentication-Results: {AUTHSERV}; dmarc=pass header.from={DOMAIN}\r\n"
        assert hand_over(worker.lmtp, verdict.encode() + mail.message.as_bytes(policy=SMTP), to) == [250]

    def calendar_of(member):
        return [(event["STATUS"], event.uid, event.start, event.end) for event in member.app.events("Work")]

    config = anas.folder / "ana.toml"
    given = tomllib.loads(run(bens.folder / "ben.toml", "peers").split("\n\n")[2])
    with config.open("a", encoding="utf-8") as file:
        file.write(toml({"peers.ben": given["peers"]["ben"]}).partition("\n")[2])
    bens.options = ["--web", str(port)]
    bens.start()
    assert "ben: its card is signed by its key, and it takes our token." in run(config, "doctor", "--no-mail")

    anas.start()
    hand_over(anas.lmtp, introduce("Budget"), ana.agent)
    relay(ben.email, "REQUEST", bens)
    relay(ana.agent, "REPLY", anas)
    anas.until(
        lambda: answers_in(Calendar.from_ical(run(config, "export")).events[0])[ben.email] == "ACCEPTED"
    )
    ((status, _, start, _),) = calendar_of(ana)
    assert (status, start, calendar_of(ben)) == ("CONFIRMED", jan(12, "15:00"), calendar_of(ana))
    assert [mail.rows for mail in firm.sent_to(ben.email)] == [[], []]  # the invitation, and his note
    (booking,) = json.loads(run(config, "bookings", "--json"))
    assert "answered countered, by a rule" in run(config, "show", booking["thread"])

    assert (bens.stop(), anas.stop()) == (0, 0)
    assert "ERROR" not in anas.log + bens.log
    assert "ben: it cannot be reached." in run(config, "doctor", "--no-mail")
    (anas.folder / "mail.eml").write_bytes(introduce("Another matter"))
    run(config, "deliver", str(anas.folder / "mail.eml"))
    for clock in ("9:10", "9:20", "9:30"):
        run(config, "tick", now=jan(11, clock))
    (offer,) = firm.sent_to(ben.email)[2:]
    assert len(offer.rows) == [status for status, *_ in calendar_of(ana)].count("TENTATIVE") == 3
