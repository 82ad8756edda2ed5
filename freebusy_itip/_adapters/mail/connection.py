"""What the mail protocols share: limits, verified TLS, logins, and words for a failed connection."""

import socket
import ssl

from freebusy_itip._adapters.accounts import Login, MailServer
from freebusy_itip._core.model.errors import TryLater

TIMEOUT = 30.0  # seconds
LARGEST_MAIL = 50 * 1024 * 1024


def tls_context(server: MailServer) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if server.ca_file:
        try:
            context.load_verify_locations(server.ca_file)
        except OSError as error:
            raise TryLater(
                f"No certificate can be read from {server.ca_file}. Point ca_file at a PEM file."
            ) from error
    return context


def sasl_plain(login: Login) -> bytes:
    return f"\0{login.username}\0{login.secret()}".encode()


def sasl_xoauth2(login: Login) -> bytes:
    return f"user={login.username}\x01auth=Bearer {login.secret()}\x01\x01".encode()


def title(protocol: str, server: MailServer) -> str:
    return f"The {protocol} server {server.host}:{server.port}"


def quotable(reply: bytes | str) -> str:
    """A server's words, made fit for one line of a log."""
    text = reply.decode(errors="replace") if isinstance(reply, bytes) else reply
    return " ".join("".join(c if c.isprintable() else " " for c in text).split())[:300]


def no_starttls(who: str) -> TryLater:
    return TryLater(
        f"{who} does not offer STARTTLS, so nothing is sent to it. Use its TLS port, or turn STARTTLS on."
    )


def login_refused(who: str, login: Login) -> TryLater:
    """Leaves out the server's own words, which may repeat the secret."""
    cure = (
        "Check that the token is fresh, and that the account may use this protocol."
        if login.is_token
        else "Check the user name and password; many providers need an app password."
    )
    return TryLater(f"{who} refused the login of {login.username}. {cure}")


def login_unavailable(who: str) -> TryLater:
    return TryLater(f"{who} cannot check a login just now. If this lasts, ask its operator.")


def unreachable(who: str, error: BaseException) -> TryLater:
    # smtplib and imaplib wrap a socket's error in one of their own.
    cause = error.__context__ if isinstance(error.__context__, TimeoutError) else error
    match cause:
        case ssl.SSLCertVerificationError():
            problem = f"has a certificate that cannot be trusted ({cause.verify_message})"
            cure = "Check the host name, or set ca_file if a private authority signed it."
        case ssl.SSLError():
            problem = f"failed to set up TLS ({cause.reason})"
            cure = "Check whether this port expects TLS or STARTTLS."
        case socket.gaierror() | UnicodeError():
            problem, cure = "cannot be found", "Check the host name, and the network."
        case TimeoutError():
            problem = "did not answer in time"
            cure = "If this lasts, check the port, and whether it expects TLS."
        case ConnectionRefusedError():
            problem, cure = "refused the connection", "Check the port, and that the server is running."
        case _:
            problem = "cannot be reached, or broke off the connection"
            cure = "If this lasts, check the network, and whether the port expects TLS."
    return TryLater(f"{who} {problem}. {cure}")
