"""Photograph the guest page. It needs the test extra and Chromium.

python -m tools.screenshots           remakes docs/guest-page.png
python -m tools.screenshots FOLDER    every state of the page and the mails: phone and desktop, light and dark
"""

import sys
from base64 import b64encode
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from freebusy_itip._frontends.web.server import WebServer
from server_fixtures.chromium import running_chromium
from server_fixtures.ports import free_port
from tests.support.office import INTRODUCTION, Office
from tests.support.people import AGENT, DANA, LUKAS, MUM
from tests.web.visitors import OfficeHost, link_in, start_poll

WIDTHS = {"phone": 375, "desktop": 1100}
PICTURE = Path(__file__).parent.parent / "docs" / "guest-page.png"


@contextmanager
def open_office(tier: int = 3) -> Iterator[Office]:
    with TemporaryDirectory() as folder, closing(Office(Path(folder))) as office, ExitStack() as stack:
        port = free_port()
        office.configure(
            {"web": {"url": f"http://127.0.0.1:{port}"}}, tier=tier, link="https://video.example/dana"
        )
        stack.callback(WebServer(("127.0.0.1", port), OfficeHost(office).find).stop)
        yield office


def press(page, words: str) -> None:
    with page.expect_navigation():
        page.locator("button:visible, a", has_text=words).first.click()


def one_guest(page) -> Iterator[str]:
    with open_office() as office:
        page.set_content(office.introduce().html)
        yield "mail-offer"
        press(page, "B.")
        yield "tapped"
        office.busy(office.held()[1], 30)
        press(page, "Confirm")
        yield "gone"
        press(page, "Use this zone")
        page.goto(page.url.partition("?")[0])
        yield "offer"
        office.app.down = True
        press(page, "Choose")
        page.locator("summary").click()
        yield "unreachable"
        office.app.down = False
        press(page, "Choose")
        yield "booked"
        page.goto("about:blank")
        page.set_content(office.sent_to(LUKAS)[-1].html)
        yield "mail-booked"
        press(page, "Move or cancel")
        press(page, "Find another time")
        yield "moving"
        press(page, "Cancel the meeting")
        yield "cancelling"
        press(page, "Cancel the meeting")
        yield "cancelled"
        page.goto(page.url[:-3])
        yield "wrong-link"


def several_guests(page) -> Iterator[str]:
    with open_office() as office:
        page.goto(link_in(start_poll(office)[0]))
        press(page, "Use this zone")
        page.goto(page.url.partition("?")[0])
        for row, answer in zip(page.get_by_role("radiogroup").all(), ("Yes", "Maybe", "No"), strict=True):
            row.get_by_role("radio", name=answer).check()
        yield "poll"
        press(page, "Send my answers")
        yield "poll-answered"


def other_cases(page) -> Iterator[str]:
    with open_office(tier=1) as office:
        page.goto(link_in(office.introduce(MUM)))
        yield "stretches"
        (offer,) = office.writes(DANA, [LUKAS], INTRODUCTION, cc=[AGENT], subject="Sponsoring 2027")
        (offer,) = office.replies(LUKAS, offer, "Leider passt mir keiner dieser Termine, danke.")
        page.goto(link_in(offer))
        yield "german"
        press(page, "Wählen")
        yield "with-owner"


def shoot(page, width: int, scheme: str) -> bytes:
    page.set_viewport_size({"width": width, "height": 300})
    page.emulate_media(color_scheme=scheme)
    page.mouse.move(0, 0)
    return page.screenshot(full_page=True)


def every_state(page, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for story in (one_guest, several_guests, other_cases):
        for state in story(page):
            for (device, width), scheme in product(WIDTHS.items(), ("light", "dark")):
                (folder / f"{state}-{device}-{scheme}.png").write_bytes(shoot(page, width, scheme))


def for_the_readme(page) -> None:
    wanted = {"offer": "light", "booked": "light", "poll": "dark"}
    shots = {
        state: b64encode(shoot(page, WIDTHS["phone"], wanted[state])).decode()
        for story in (one_guest, several_guests)
        for state in story(page)
        if state in wanted
    }
    frame = "height:744px;width:375px;object-fit:none;object-position:top;border-radius:22px;background:"
    backdrops = {"light": "#f3f4f7", "dark": "#0e1016"}
    phones = (
        f'<img style="{frame}{backdrops[scheme]}" src="data:image/png;base64,{shots[state]}">'
        for state, scheme in wanted.items()
    )
    page.goto("about:blank")
    page.set_viewport_size({"width": 1200, "height": 780})
    page.emulate_media(color_scheme="light")
    page.set_content(f'<p style="display:inline-flex;gap:14px;margin:0">{"".join(phones)}</p>')
    page.locator("p").screenshot(path=PICTURE, omit_background=True)


if __name__ == "__main__":
    with running_chromium() as browser:
        tab = browser.new_page(timezone_id="America/New_York")
        if sys.argv[1:]:
            every_state(tab, Path(sys.argv[1]))
        else:
            for_the_readme(tab)
