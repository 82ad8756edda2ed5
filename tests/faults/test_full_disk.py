"""The state folder is on a small tmpfs, which the tests fill."""

import smtplib
import subprocess
from contextlib import suppress

import pytest

from freebusy_itip import TryLater
from server_fixtures.ports import free_port
from tests.support.office import INTRODUCTION
from tests.support.people import AGENT, DANA, LUKAS

pytestmark = pytest.mark.slow


class Disk:
    def __init__(self, folder):
        self._ballast = folder / "ballast"

    def fill(self):
        with suppress(OSError), self._ballast.open("ab", buffering=0) as file:
            while True:
                file.write(bytes(4096))

    def free(self):
        self._ballast.unlink()


@pytest.fixture
def disk(served):
    state = served.folder / "state"
    served.close()
    mount = ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", state]
    if subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("this user may not mount a tmpfs; run the test under `unshare -rm`")
    yield Disk(state)
    served.close()
    subprocess.run(["umount", "--lazy", state], check=True)


@pytest.mark.parametrize("state", ["new", "in use"])
def test_deliver_asks_for_the_mail_again_and_acts_on_it_once(served, disk, process, state):
    if state == "in use":
        assert process("tick").returncode == 0
    mail = served.mail(DANA, [LUKAS], INTRODUCTION, cc=[AGENT]).as_bytes()
    disk.fill()
    refused = process("deliver", stdin=mail)
    assert (refused.returncode, b"Check that its disk has room" in refused.stderr) == (75, True), (
        refused.stderr
    )
    assert (served.sent, served.held()) == ([], [])
    disk.free()
    assert process("deliver", stdin=mail).returncode == 0
    assert (len(served.sent), len(served.held())) == (1, 3)


def test_a_mail_that_could_not_be_recorded_as_sent_is_not_sent(served, disk):
    served.restart()
    served.post.replies["MAIL"] = "451 Not now"
    with pytest.raises(TryLater):
        served.writes(DANA, [LUKAS], INTRODUCTION, cc=[AGENT])
    served.post.replies.clear()
    disk.fill()
    for _ in range(3):
        with pytest.raises(TryLater, match="disk"):
            served.wait(minutes=1)
    assert served.sent == []
    disk.free()
    served.wait(minutes=1)
    assert (len(served.sent), len(served.held())) == (1, 3)


def test_the_daemon_defers_mail_and_carries_on_when_there_is_room(served, disk, daemon):
    port = free_port()
    served.configure({"mail": {"lmtp": port}})
    pick = served.reply(LUKAS, served.introduce(), "B")

    def hand_over():
        with smtplib.LMTP("127.0.0.1", port, "localhost") as client:
            try:
                client.send_message(pick, to_addrs=[AGENT])
            except smtplib.SMTPDataError as error:
                return error.smtp_code
        return 250

    served.close()
    daemon.start("LMTP")
    disk.fill()
    assert hand_over() == 451
    daemon.until(lambda: "No space left on device" in daemon.log)
    disk.free()
    assert hand_over() == 250
    daemon.until(lambda: served.sent_to(DANA))
    assert daemon.stop() == 0
    assert (len(served.sent_to(LUKAS, "REQUEST")), len(served.booked()), served.held()) == (1, 1, [])
