"""Providers whose servers are known. The hosted ones come from published documentation, untried."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Provider:
    name: str
    calendar: str  # {address} is the owner's, and {host} the server of those who run their own
    advice: str  # how to get a secret that works
    imap: str = ""
    smtp: str = ""
    domains: tuple[str, ...] = ()  # of its own addresses
    exchangers: tuple[str, ...] = ()  # where the MX records of a customer's domain point
    calendar_takes_token: bool = False
    sends_from_plus_address: bool = True

    @property
    def is_self_hosted(self) -> bool:
        return "{host}" in self.calendar


PROVIDERS = (
    Provider(
        "Fastmail",
        calendar="https://caldav.fastmail.com/dav/",
        advice="Fastmail needs an app password with access to mail and calendars. Make one in its settings.",
        imap="imaps://imap.fastmail.com",
        smtp="smtps://smtp.fastmail.com",
        domains=("fastmail.com", "fastmail.fm"),
        exchangers=("messagingengine.com",),
    ),
    Provider(
        "iCloud",
        calendar="https://caldav.icloud.com/",
        advice="iCloud needs an app-specific password. Make one in your Apple account's settings.",
        imap="imaps://imap.mail.me.com",
        smtp="smtp://smtp.mail.me.com:587",
        domains=("icloud.com", "me.com", "mac.com"),
        exchangers=("mail.icloud.com",),
        sends_from_plus_address=False,
    ),
    Provider(
        "Gmail",
        calendar="https://apidata.googleusercontent.com/caldav/v2/{address}/user",
        advice="Google's calendar needs a command that prints an OAuth token; its mail, an app password.",
        imap="imaps://imap.gmail.com",
        smtp="smtps://smtp.gmail.com",
        domains=("gmail.com", "googlemail.com"),
        exchangers=("google.com", "googlemail.com"),
        calendar_takes_token=True,
        sends_from_plus_address=False,
    ),
    Provider(
        "Nextcloud",
        calendar="{host}/remote.php/dav",
        advice="Nextcloud needs an app password. Make one in your personal settings, under Security.",
    ),
    Provider("Radicale", calendar="{host}/", advice="Radicale takes the password in its users file."),
)


def provider_named(name: str) -> Provider | None:
    return next((provider for provider in PROVIDERS if provider.name.lower() == name.lower()), None)


def provider_of_domain(domain: str) -> Provider | None:
    return next((provider for provider in PROVIDERS if domain in provider.domains), None)


def provider_of_exchanger(host: str) -> Provider | None:
    return next((provider for provider in PROVIDERS if is_within(host, provider.exchangers)), None)


def is_within(host: str, domains: Iterable[str]) -> bool:
    return any(host == domain or host.endswith(f".{domain}") for domain in domains)
