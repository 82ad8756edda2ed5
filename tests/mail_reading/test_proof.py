import pytest

from freebusy_itip._core.model.mail import Proof
from freebusy_itip._core.reading.mail import proof_of
from tests.mail_reading.mails import read

SERVER = "mx.w.example"
PASS = "dmarc=pass header.from=alpen.example"


@pytest.mark.parametrize(
    ("header", "proof"),
    [
        (f"{SERVER}; {PASS}", Proof.PASSED),
        (
            "MX.W.example 1;\r\n dkim=pass header.b=a/=; DMARC = Pass (p=X; (x)) header.from=Alpen.example;",
            Proof.PASSED,
        ),
        (f'{SERVER}; dmarc=pass reason="a (b" header.from="alpen.example"', Proof.PASSED),
        (f"{SERVER}; spf=pass (dmarc=fail); {PASS}", Proof.PASSED),
        (f"{SERVER}; dmarc=fail header.from=alpen.example", Proof.FAILED),
        (f"{SERVER}; {PASS}; dmarc=fail header.from=alpen.example", Proof.FAILED),
        (f"{SERVER}; {PASS}; dmarc=none header.from=alpen.example", Proof.NONE),
        (f"{SERVER}; dmarc=pass", Proof.NONE),
        (f"{SERVER}; {PASS}.evil.example", Proof.NONE),
        (f"{SERVER}; dmarc=pass header.from=example", Proof.NONE),
        (f"{SERVER}; dmarc=pass header.from=evil.example (header.from=alpen.example)", Proof.NONE),
        (f'{SERVER}; dmarc=pass reason=" header.from=alpen.example "', Proof.NONE),
        (f"{SERVER}; spf=pass (a (b) \\); {PASS}; )", Proof.NONE),
        (f'{SERVER}; spf=pass smtp.mailfrom="\\"; {PASS}; "@evil.example', Proof.NONE),
        (f"{SERVER}; {PASS}; spf=pass (", Proof.NONE),
        (f"{SERVER}; arc=pass {PASS}", Proof.NONE),
        (f"{SERVER}.evil.example; {PASS}", Proof.NONE),
        (f"({SERVER}) evil.example; dmarc=fail", Proof.NONE),
        (f"{SERVER}; none\r\nAuthentication-Results: {SERVER}; {PASS}", Proof.NONE),
        (PASS, Proof.NONE),
        (None, Proof.NONE),
    ],
)
def test_only_the_trusted_servers_own_verdict_counts(header, proof):
    assert proof_of(read(Authentication_Results=header), SERVER) is proof


def test_nothing_is_proven_when_no_server_is_trusted():
    assert proof_of(read(Authentication_Results=f"{SERVER}; {PASS}"), None) is Proof.NONE


def test_nothing_is_proven_of_a_mail_with_two_senders():
    mail = read(Authentication_Results=f"{SERVER}; {PASS}", From="a@alpen.example, dana@w.example")
    assert proof_of(mail, SERVER) is Proof.NONE
