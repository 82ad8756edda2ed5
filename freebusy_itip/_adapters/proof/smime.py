"""Checking a detached S/MIME signature (RFC 8551). Importing this needs the `smime` extra, and is slow."""

import asyncio
import logging
import ssl
import warnings
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path

from asn1crypto import cms, x509  # type: ignore[import-untyped]
from pyhanko_certvalidator import ValidationContext

from freebusy_itip._core.model.mail import Seal
from freebusy_itip._core.reading.mail.headers import address_of
from freebusy_itip._core.reading.mail.proof import Signed

with warnings.catch_warnings(action="ignore"):  # pyHanko imports an algorithm that is deprecated
    from pyhanko.sign.validation.generic_cms import async_validate_detached_cms
    from pyhanko.sign.validation.settings import KeyUsageConstraints

log = logging.getLogger(__name__)
logging.getLogger("pyhanko").setLevel(logging.CRITICAL)  # it logs a traceback for an untrusted certificate

_MOST_SIGNATURE_BYTES = 100_000
_MOST_CERTIFICATES = 8  # finding a chain among them takes factorial time
_FOR_MAIL = KeyUsageConstraints(
    key_usage={"digital_signature", "non_repudiation"}, extd_key_usage={"email_protection"}
)


def seal_of(signed: Signed, sender: str, roots: Path | None, now: datetime) -> Seal:
    """Nothing is fetched, so a revoked certificate goes unnoticed."""
    if len(signed.signature) > _MOST_SIGNATURE_BYTES:
        return Seal.NONE
    try:
        signature = cms.ContentInfo.load(signed.signature)["content"]
        certificates = len(signature["certificates"])
    except (ValueError, TypeError, KeyError):
        return Seal.BROKEN
    if certificates > _MOST_CERTIFICATES:
        return Seal.NONE
    context = ValidationContext(trust_roots=_roots(roots), moment=now, allow_fetching=False)
    check = async_validate_detached_cms(signed.content, signature, context, key_usage_settings=_FOR_MAIL)
    try:
        with ThreadPoolExecutor(1) as thread:  # the caller may be inside an event loop of its own
            status = thread.submit(asyncio.run, check).result()
        addresses = _addresses(status.signing_cert)
    except Exception:  # noqa: BLE001 - an unknown algorithm or an odd structure raises errors of any kind
        return Seal.NONE
    if not (status.intact and status.valid):
        return Seal.BROKEN
    if not status.trusted:
        return Seal.NONE
    return Seal.GOOD if sender in addresses else Seal.SOMEONE_ELSES


def _roots(file: Path | None) -> list[x509.Certificate]:
    try:
        store = ssl.create_default_context(cafile=file)
    except OSError:
        log.warning("%s holds no certificates in PEM form. Correct mail.smime_roots.", file)
        return []
    return [x509.Certificate.load(root) for root in store.get_ca_certs(binary_form=True)]


def _addresses(certificate: x509.Certificate) -> set[str | None]:
    names = [name.native for name in certificate.subject_alt_name_value or () if name.name == "rfc822_name"]
    return set(map(address_of, names or [str(certificate.subject.native.get("email_address", ""))]))
