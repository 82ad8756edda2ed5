import dns.exception
import pytest

from freebusy_itip._adapters.mail.discovery import find_servers
from freebusy_itip._adapters.providers import PROVIDERS
from freebusy_itip._service.settings import urls
from tests.setup.conftest import DANA
from tests.setup.fake_dns import FakeDns


def found(records):
    return find_servers(DANA, FakeDns({key.format("whitfield.example"): one for key, one in records.items()}))


@pytest.mark.parametrize(
    ("address", "name"), [("d@fastmail.com", "Fastmail"), ("d@me.com", "iCloud"), ("d@gmail.com", "Gmail")]
)
def test_a_provider_is_known_by_its_own_domain(address, name):
    assert find_servers(address, FakeDns()).provider.name == name


@pytest.mark.parametrize(
    ("exchangers", "name"),
    [
        (["20 in2-smtp.messagingengine.com.", "10 IN1-smtp.MessagingEngine.com."], "Fastmail"),
        (["10 mx01.mail.icloud.com."], "iCloud"),
        (["1 smtp.google.com."], "Gmail"),
        (["10 mx.notgoogle.com."], None),
        (["10 mx.whitfield.example.", "20 smtp.google.com."], None),
    ],
)
def test_a_custom_domain_is_known_by_its_first_exchanger(exchangers, name):
    assert getattr(found({"{} MX": exchangers}).provider, "name", None) == name


def test_srv_records_give_the_best_encrypted_server_of_each_kind():
    assert found(
        {
            "_caldavs._tcp.{} SRV": ["0 1 443 dav.whitfield.example."],
            "_caldavs._tcp.{} TXT": ['"path=/dav/"'],
            "_imaps._tcp.{} SRV": ["20 1 993 spare.whitfield.example.", "10 1 9993 imap.whitfield.example."],
            "_imap._tcp.{} SRV": ["0 1 143 plain.whitfield.example."],
            "_submissions._tcp.{} SRV": ["0 0 0 ."],
            "_submission._tcp.{} SRV": ["0 1 587 smtp.whitfield.example."],
        }
    ).servers == {
        "calendar": "https://dav.whitfield.example/dav/",
        "imap": "imaps://imap.whitfield.example:9993",
        "smtp": "smtp+starttls://smtp.whitfield.example",
    }


def test_a_record_cannot_hide_another_host_in_the_url():
    assert found(
        {
            "_caldavs._tcp.{} SRV": ["0 1 443 dav.whitfield.example."],
            "_caldavs._tcp.{} TXT": ['"path=@elsewhere.example/"'],
            "_imaps._tcp.{} SRV": ["0 1 993 elsewhere.example/.whitfield.example."],
        }
    ).servers == {"calendar": "https://dav.whitfield.example/.well-known/caldav"}


def test_a_silent_dns_and_an_unencrypted_calendar_give_nothing():
    records = {"{} MX": dns.exception.Timeout(), "_caldav._tcp.{} SRV": ["0 1 80 dav.whitfield.example."]}
    assert found(records).servers == {}


@pytest.mark.parametrize("provider", PROVIDERS, ids=lambda provider: provider.name)
def test_every_preset_is_a_valid_setting(provider):
    url = provider.calendar.format(address=DANA, host="https://cloud.whitfield.example")
    assert urls.calendar_server(url) == url
    if not provider.is_self_hosted:
        assert urls.mail_server("imap")(provider.imap).port == 993
        assert urls.mail_server("smtp")(provider.smtp).port in (465, 587)
