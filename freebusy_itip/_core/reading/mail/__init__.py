"""From the bytes of a mail to who sent it, what they wrote themselves, and what it carries."""

from freebusy_itip._core.reading.mail.body import Body, split_body
from freebusy_itip._core.reading.mail.proof import proof_of
from freebusy_itip._core.reading.mail.reader import read_mail

__all__ = ["Body", "proof_of", "read_mail", "split_body"]
