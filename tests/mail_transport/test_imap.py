import logging
import threading
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage

import pytest

from freebusy_itip._adapters.accounts import Login, Security
from freebusy_itip._adapters.mail import connection
from freebusy_itip._adapters.mail.compose import compose
from freebusy_itip._adapters.mail.imap import Folder
from freebusy_itip._core.model.errors import BadSettings, TryLater
from tests.mail_transport.reader import FOR_EVER
from tests.mail_transport.samples import INVITATION, NOW, incoming, outgoing

pytestmark = pytest.mark.system


def days_ago(days):
    return datetime.now(UTC) - timedelta(days=days)


def with_attachment(*content, **options):
    message = EmailMessage()
    message.set_content("See attached.")
    message.add_attachment(*content, **options)
    return message.as_bytes()


def delete_from_inbox(dovecot, uid):
    with dovecot.mail_app() as app:
        app.select()
        app.uid("STORE", str(uid), "+FLAGS", "\\Deleted")
        app.expunge()


def test_old_mail_is_left_alone_and_new_mail_comes_once_with_sent_first(dovecot, follow):
    dovecot.deliver(incoming("old"))
    dovecot.save_to_sent(incoming("old"))
    reader = follow(dovecot.imap)
    assert list(reader.fetch()) == []
    dovecot.deliver(incoming("first"))
    dovecot.deliver(incoming("second"))
    dovecot.save_to_sent(incoming("sent"))
    assert reader.subjects() == ["sent", "first", "second"]
    assert list(reader.fetch()) == []


def test_unwanted_mail_only_moves_the_cursor_and_no_flag_changes(dovecot, follow, caplog):
    caplog.set_level(logging.DEBUG)
    reader = follow(dovecot.imap)
    dovecot.save("INBOX", incoming("ours"))
    dovecot.save("INBOX", incoming("private", "The diagnosis."))
    fetched = list(reader.fetch(lambda glimpse: b"ours" in glimpse.headers))
    assert [(item.cursor.last_uid, item.raw) for item in fetched] == [(1, incoming("ours")), (2, None)]
    assert b"diagnosis" not in reader.glimpses[1].headers
    assert dovecot.flags() == [{"\\Recent"}, {"\\Recent"}]
    assert "FETCH" not in caplog.text


def test_only_the_folders_asked_for_are_read(dovecot, follow):
    reader = follow(dovecot.imap)
    dovecot.deliver(incoming("inbox"))
    dovecot.save_to_sent(incoming("sent"))
    assert reader.subjects(folders=[Folder.SENT]) == ["sent"]


def test_a_glimpse_tells_whether_there_is_a_calendar(dovecot, follow):
    invitation = compose(outgoing(calendar=INVITATION), NOW)
    cases = {
        invitation.as_bytes(): True,
        b"Content-Type: TEXT/Calendar\r\n\r\nBEGIN:VCALENDAR\r\n": True,
        with_attachment(b"x", "application", "octet-stream", filename="Meeting.ICS"): True,
        with_attachment(b"x", "application", "ms-tnef"): True,
        with_attachment(b"x", "application", "pdf", filename="topics.pdf"): False,
        with_attachment(invitation): False,
        incoming("invite.ics", "text/calendar"): False,
    }
    reader = follow(dovecot.imap)
    for raw in cases:
        dovecot.deliver(raw)
    reader.subjects()
    assert [glimpse.has_calendar for glimpse in reader.glimpses] == list(cases.values())


def test_the_owners_call_for_the_agent_is_noticed_in_sent_only(dovecot, follow):
    reader = follow(dovecot.imap)
    dovecot.save_to_sent(incoming("plain", "Lunch?"))
    dovecot.save_to_sent(b"Content-Transfer-Encoding: base64\r\n\r\nQEFnZW50IHN0b3A=\r\n")  # @Agent stop
    dovecot.deliver(incoming("guest", "@agent book it"))
    reader.subjects()
    assert [glimpse.mentions_agent for glimpse in reader.glimpses] == [False, True, False]


def test_mail_past_the_size_limit_is_reported_and_not_downloaded(dovecot, follow, monkeypatch):
    monkeypatch.setattr(connection, "LARGEST_MAIL", 1000)
    reader = follow(dovecot.imap)
    dovecot.deliver(incoming("big", "x" * 1000))
    dovecot.deliver(incoming("small"))
    assert [(item.too_big, item.raw is None) for item in reader.fetch()] == [(True, True), (False, False)]


def test_a_mail_with_thousands_of_parts_does_not_hold_up_the_next(dovecot, follow):
    part = b"--b\r\nContent-Type: text/plain; name=" + b"n" * 1000 + b"\r\n\r\nx\r\n"
    reader = follow(dovecot.imap)
    dovecot.deliver(b"Subject: many\r\nContent-Type: multipart/mixed; boundary=b\r\n\r\n" + part * 1100)
    dovecot.deliver(incoming("next"))
    assert reader.subjects(wanted=lambda glimpse: b"many" not in glimpse.headers) == ["next"]
    assert [glimpse.has_calendar for glimpse in reader.glimpses] == [True, False]  # unknown is not "no"


def test_mail_deleted_while_others_are_read_is_passed_over(dovecot, follow):
    reader = follow(dovecot.imap)
    for subject in ("first", "deleted", "last"):
        dovecot.save("INBOX", incoming(subject))
    fetching = reader.fetch()
    next(fetching)
    delete_from_inbox(dovecot, 2)
    assert [item.raw for item in fetching if item.raw] == [incoming("last")]


def test_renumbering_rereads_a_week_even_if_it_is_interrupted(dovecot, follow):
    reader = follow(dovecot.imap, now=days_ago(30))
    for days in (6, 8, 20, 1):
        dovecot.save("INBOX", incoming(days), arrived=days_ago(days))
    reader.subjects()
    reader.mailbox.close()
    dovecot.renumber()
    first = next(item.raw for item in reader.fetch() if item.raw)
    assert sorted([first, *(item.raw for item in reader.fetch())]) == [incoming(1), incoming(6)]
    dovecot.deliver(incoming("new"))
    assert reader.subjects() == ["new"]


def test_renumbering_rereads_nothing_from_before_the_first_start(dovecot, follow):
    dovecot.save("INBOX", incoming("before"), arrived=days_ago(2.01))
    reader = follow(dovecot.imap, now=days_ago(2))
    dovecot.save("INBOX", incoming("after"), arrived=days_ago(1.99))
    reader.subjects()
    reader.mailbox.close()
    dovecot.renumber()
    assert reader.subjects() == ["after"]


def test_sent_is_found_by_its_mark_before_its_name(dovecot, follow):
    dovecot.sent = "Verzonden"
    dovecot.restart()
    reader = follow(dovecot.imap)
    dovecot.save("Sent", incoming("by name"))
    dovecot.save_to_sent(incoming("by mark"))
    assert reader.subjects() == ["by mark"]


def test_a_sent_folder_may_be_missing_and_its_first_mail_is_not_lost(dovecot, follow):
    with dovecot.mail_app() as app:
        app.delete("Sent")
    dovecot.sent = None
    dovecot.restart()
    reader = follow(dovecot.imap)
    dovecot.save("Team/Sent", incoming("someone else's"))
    assert reader.subjects() == []
    dovecot.save("Sent Items", incoming("first ever"))
    assert reader.subjects() == ["first ever"]


def test_folders_can_be_named_in_any_case(dovecot, follow):
    folders = ("Assistant", "Envoy&AOk-s")
    for folder in folders:
        dovecot.save(folder, incoming("old"))
    reader = follow(dovecot.imap, inbox="assistant", sent="Envoyés")
    for folder in (*folders, "INBOX", "Sent"):
        dovecot.save(folder, incoming(folder))
    assert reader.subjects() == ["Envoy&AOk-s", "Assistant"]


@pytest.mark.parametrize("setting", ["inbox", "sent"])
def test_a_named_folder_that_is_missing_lists_the_real_ones(dovecot, follow, setting):
    with pytest.raises(BadSettings, match=r"no folder 'Typo'.*INBOX, Sent"):
        follow(dovecot.imap, **{setting: "Typo"})


def test_an_outage_in_the_middle_of_a_pass_loses_nothing(dovecot, follow):
    reader = follow(dovecot.imap)
    dovecot.deliver(incoming("first"))
    dovecot.deliver(incoming("second"))
    fetching = reader.fetch()
    next(fetching)
    dovecot.stop()
    with pytest.raises(TryLater, match="broke off"):
        next(fetching)
    with pytest.raises(TryLater, match="refused the connection"):
        reader.subjects()
    dovecot.start()
    assert reader.subjects() == ["second"]


def test_new_mail_ends_a_wait(dovecot, follow):
    reader = follow(dovecot.imap)
    threading.Timer(0.1, dovecot.deliver, [incoming("news")]).start()
    reader.mailbox.wait(FOR_EVER, threading.Event())
    assert reader.subjects() == ["news"]


def test_mail_that_came_just_before_a_wait_ends_it(dovecot, follow):
    reader = follow(dovecot.imap)
    dovecot.deliver(incoming("news"))
    reader.mailbox.wait(FOR_EVER, threading.Event())
    assert reader.subjects() == ["news"]


def test_a_quiet_wait_lasts_until_the_stop_and_leaves_the_connection_usable(dovecot, follow):
    reader, stop = follow(dovecot.imap), threading.Event()
    reader.mailbox.wait(0.01, stop)
    threading.Timer(0.1, stop.set).start()
    reader.mailbox.wait(FOR_EVER, stop)
    assert stop.is_set()
    dovecot.deliver(incoming("later"))
    assert reader.subjects() == ["later"]


def test_a_server_that_dies_during_a_wait_is_noticed(dovecot, follow):
    reader, outage = follow(dovecot.imap), threading.Timer(0.1, dovecot.stop)
    outage.start()
    with pytest.raises(TryLater, match="IMAP server"):
        reader.mailbox.wait(FOR_EVER, threading.Event())
    outage.join()


@pytest.mark.parametrize("security", [Security.TLS, Security.STARTTLS])
def test_tls_is_verified_and_carries_idle(dovecot, follow, certificates, security):
    dovecot.certificates = certificates
    dovecot.restart()
    with pytest.raises(TryLater, match="set ca_file"):
        follow(replace(dovecot.imap_over(security), ca_file=None))
    reader = follow(dovecot.imap_over(security))
    threading.Timer(0.1, dovecot.deliver, [incoming("news")]).start()
    reader.mailbox.wait(FOR_EVER, threading.Event())
    assert reader.subjects() == ["news"]


def test_missing_starttls_never_falls_back_to_plain_text(dovecot, follow):
    with pytest.raises(TryLater, match="does not offer STARTTLS"):
        follow(dovecot.imap_over(Security.STARTTLS))


@pytest.mark.parametrize(("secret", "is_token"), [('pä"ss wörd', False), ("ya29.token", True)])
def test_only_the_right_secret_logs_in_and_a_wrong_one_is_never_shown(dovecot, follow, secret, is_token):
    dovecot.password = secret
    dovecot.restart()
    with pytest.raises(TryLater, match="refused the login of dana") as raised:
        follow(replace(dovecot.imap, login=Login("dana", lambda: "hunter2", is_token)))
    assert "hunter2" not in str(raised.value)
    reader = follow(replace(dovecot.imap, login=Login("dana", lambda: secret, is_token)))
    dovecot.deliver(incoming("news"))
    assert reader.subjects() == ["news"]
