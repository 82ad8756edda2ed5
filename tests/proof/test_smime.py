"""What an S/MIME signature lets a guest do."""

import sys
from datetime import timedelta
from email.policy import SMTP

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, pkcs7
from cryptography.x509.oid import ExtendedKeyUsageOID as Purpose

from freebusy_itip._core.model.ignored import Ignored
from tests.support.office import INTRODUCTION
from tests.support.people import AGENT, DANA, LUKAS, SAM, jan

NEW_TIME = jan(14, "15:00")


class Authority:
    def __init__(self, name):
        self._key, self._name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(name)
        self.root = self._issue(self._name, self._key, jan(31), x509.BasicConstraints(True, None))

    def sign(self, mail, address=LUKAS, until=None, purpose=Purpose.EMAIL_PROTECTION):
        """Returns the mail as multipart/signed."""
        key = ec.generate_private_key(ec.SECP256R1())
        certificate = self._issue(
            x509.Name.from_rfc4514_string("CN=Someone"),
            key,
            until or jan(31),
            x509.SubjectAlternativeName([x509.RFC822Name(address)]),
            x509.KeyUsage(True, *[False] * 8),
            x509.ExtendedKeyUsage([purpose]),
        )
        head, content = split(mail)
        builder = (
            pkcs7.PKCS7SignatureBuilder().set_data(content).add_signer(certificate, key, hashes.SHA256())
        )
        options = [pkcs7.PKCS7Options.DetachedSignature, pkcs7.PKCS7Options.Binary]
        signature = b"".join(builder.sign(Encoding.PEM, options).splitlines(keepends=True)[1:-1])
        return head + (
            b'Content-Type: multipart/signed; protocol="application/pkcs7-signature"; boundary=seal\r\n\r\n'
            b"--seal\r\n%b\r\n--seal\r\nContent-Type: application/pkcs7-signature\r\n"
            b"Content-Transfer-Encoding: base64\r\n\r\n%b\r\n--seal--\r\n" % (content, signature)
        )

    def _issue(self, name, key, until, *extensions):
        builder = x509.CertificateBuilder(
            self._name,
            name,
            key.public_key(),
            x509.random_serial_number(),
            jan(1) - timedelta(days=400),
            until,
        )
        for extension in extensions:
            builder = builder.add_extension(extension, critical=False)
        return builder.sign(self._key, hashes.SHA256())


def split(mail):
    """The headers that stay outside a signature, and the part that goes inside."""
    head, _, body = mail.as_bytes(policy=SMTP.clone(max_line_length=998)).partition(b"\r\n\r\n")
    lines = [line + b"\r\n" for line in head.split(b"\r\n")]
    inside = [line for line in lines if line.startswith(b"Content-")]
    return b"".join(line for line in lines if line not in inside), b"".join([*inside, b"\r\n", body])


@pytest.fixture
def authority(office):
    authority, roots = Authority("CN=Trusted"), office.folder / "roots.pem"
    roots.write_bytes(authority.root.public_bytes(Encoding.PEM))
    office.configure({"mail": {"smime_roots": str(roots)}}, tier=3)
    return authority


@pytest.fixture
def counter(office, authority):
    return office.counter(LUKAS, office.book(), NEW_TIME, dmarc=None)


def outcome(office, raw):
    before = len(office.sent)
    office.desk.deliver(raw)
    if office.booked() == [NEW_TIME]:
        return "moved"
    return "asked" if office.waiting() else office.sent[before:] or "ignored"


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
def test_a_good_signature_lets_a_guest_move_the_meeting(office, authority, counter, ending):
    assert outcome(office, authority.sign(counter).replace(b"\r\n", ending)) == "moved"


def test_a_changed_mail_changes_nothing_and_blocks_nothing(office, authority, counter):
    raw = authority.sign(counter)
    assert outcome(office, raw.replace(b"text/plain", b"text/PLAIN")) == "ignored"
    assert Ignored.BROKEN_SIGNATURE in office.history()
    assert outcome(office, raw) == "moved"


def test_a_signature_that_is_none_changes_nothing(office, authority, counter):
    assert outcome(office, authority.sign(counter).replace(b"\r\n\r\nMII", b"\r\n\r\nAAA")) == "ignored"


def test_someone_elses_signature_changes_nothing(office, authority, counter):
    assert outcome(office, authority.sign(counter, SAM)) == "ignored"
    assert Ignored.SOMEONE_ELSES_SIGNATURE in office.history()


@pytest.mark.parametrize("flaw", [{"until": jan(2)}, {"purpose": Purpose.SERVER_AUTH}])
def test_an_expired_or_unsuited_certificate_is_no_proof(office, authority, counter, flaw):
    assert outcome(office, authority.sign(counter, **flaw)) == "asked"


def test_an_unknown_authority_is_no_proof(office, counter):
    assert outcome(office, Authority("CN=Trusted").sign(counter)) == "asked"


@pytest.mark.parametrize(("system_file", "expected"), [("roots.pem", "moved"), ("absent.pem", "asked")])
def test_without_the_setting_the_systems_roots_count(
    office, authority, counter, monkeypatch, system_file, expected
):
    monkeypatch.setenv("SSL_CERT_FILE", str(office.folder / system_file))
    office.configure({"mail": {"smime_roots": None}})
    assert outcome(office, authority.sign(counter)) == expected


def test_without_the_extra_a_signed_mail_is_unproven(office, authority, counter, monkeypatch):
    monkeypatch.setitem(sys.modules, "freebusy_itip._adapters.proof.smime", None)
    assert outcome(office, authority.sign(counter)) == "asked"


def test_a_part_beside_the_signed_one_is_not_read(office, authority, counter):
    thanks = authority.sign(office.mail(LUKAS, [AGENT], "Thank you!", subject="Re: Catching up", dmarc=None))
    added = thanks.replace(b"--seal--", b"--seal\r\n" + split(counter)[1] + b"\r\n--seal--")
    assert outcome(office, added) == "ignored"


def test_a_signed_part_inside_an_unsigned_mail_proves_nothing(office, authority, counter):
    head, _ = split(counter)
    wrapper = b"Content-Type: multipart/mixed; boundary=outer\r\n\r\n--outer\r\n%b\r\n--outer--\r\n"
    assert outcome(office, head + wrapper % authority.sign(counter).removeprefix(head)) == "asked"


def test_a_signature_does_not_prove_the_owner(office, authority):
    office.desk.deliver(authority.sign(office.mail(DANA, [SAM], INTRODUCTION, cc=[AGENT], dmarc=None), DANA))
    assert [mail.to for mail in office.sent] == [[DANA]]


@pytest.mark.parametrize("sender", [LUKAS, DANA])
@pytest.mark.parametrize("kind", [b"signed-data", b"enveloped-data"])
def test_mail_that_cannot_be_seen_into_is_left_to_the_owner(office, sender, kind):
    head, _ = split(office.reply(sender, office.introduce(), ""))
    office.desk.deliver(head + b"Content-Type: application/pkcs7-mime; smime-type=%b\r\n\r\nMIAG\r\n" % kind)
    _offer, note = office.sent
    assert (note.to, Ignored.OPAQUE in note.text, len(office.held())) == ([DANA], True, 3)
