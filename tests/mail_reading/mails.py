"""Mail as bytes, written out by hand so that it can be as wrong as real mail."""

from freebusy_itip._core.reading.mail import read_mail

USUAL = {
    "From": "Lukas Meier <lukas@alpen.example>",
    "To": "dana+agent@whitfield.example",
    "Subject": "Re: Catching up",
    "Date": "Mon, 11 Jan 2027 18:05:00 +0100",
    "Message-ID": "<one@alpen.example>",
}


def raw(body="B works.", **headers):
    """Underscores in a header's name stand for hyphens, and None leaves a header out."""
    fields = USUAL | {name.replace("_", "-"): value for name, value in headers.items()}
    head = "".join(f"{name}: {value}\r\n" for name, value in fields.items() if value is not None)
    return head.encode() + b"\r\n" + (body if isinstance(body, bytes) else body.encode())


def read(body="B works.", **headers):
    return read_mail(raw(body, **headers))


def part(content_type, content, *headers):
    return "\r\n".join([f"Content-Type: {content_type}", *headers, "", content])


def joined(parts, boundary):
    return "".join(f"--{boundary}\r\n{each}\r\n" for each in parts) + f"--{boundary}--\r\n"


def multipart(*parts, kind="mixed", **headers):
    return raw(joined(parts, "outer"), Content_Type=f'multipart/{kind}; boundary="outer"', **headers)


def calendar(*lines):
    event = ["BEGIN:VEVENT", "UID:1", "SUMMARY:Café", "END:VEVENT"]
    return "\r\n".join(["BEGIN:VCALENDAR", *lines, *event, "END:VCALENDAR", ""])
