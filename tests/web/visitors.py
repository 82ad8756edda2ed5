"""Dana's office with a public address, and a guest who uses its pages as a browser without scripts would."""

import re
import threading
from contextlib import contextmanager
from urllib.parse import urljoin

import lxml.html

from freebusy_itip._core.model.links import owner_tag
from tests.support.office import INTRODUCTION
from tests.support.people import AGENT, DANA, LUKAS, PRIYA

PUBLIC = "https://whitfield.example/dana"


class OfficeHost:
    def __init__(self, office):
        self.office, self.lock, self.visits = office, threading.Lock(), 0

    @property
    def settings(self):
        return self.office.desk.workplace.settings

    def clock(self):
        return self.office.now

    @contextmanager
    def visit(self):
        self.visits += 1
        with self.lock, self.office.desk.lock():
            yield self.office.desk

    def find(self, tag):
        return self if tag == owner_tag(self.settings.rules.owner.address) else None


def link_in(mail):
    found = re.findall(r"https?://\S+/meet/\S+", mail.text)
    return found[0] if found else None


def start_poll(office):
    """Returns Lukas's offer and Priya's."""
    office.writes(DANA, [LUKAS, PRIYA], INTRODUCTION, cc=[AGENT])
    return office.sent_to(LUKAS)[-1], office.sent_to(PRIYA)[-1]


class Page:
    def __init__(self, client, response):
        self._client, self.response, self.status = client, response, response.status_code
        self.tree = lxml.html.fromstring(response.text)
        shown = self.tree.xpath(
            "//body//text()[not(ancestor::select or ancestor::script or ancestor::*[@hidden])]"
        )
        self.text = " ".join(" ".join(shown).split())
        self.rows = [
            " ".join(when.text_content().split()) for when in self.tree.xpath("//form//*[@class='when']")
        ]

    def __repr__(self):
        return f"<{self.status} {self.text}>"

    def form(self, label):
        """The one whose button has these words, with what it would send."""
        (form,) = self.tree.xpath("//form[not(@hidden)][.//button[contains(., $words)]]", words=label)
        return form

    def press(self, label, **values):
        return self._send(self.form(label), values)

    def pick(self, letter, **values):
        (form,) = self.tree.xpath("//form[input[@name='row'][@value=$letter]]", letter=letter)
        return self._send(form, values)

    def follow(self, label):
        (anchor,) = self.tree.xpath("//a[contains(., $words)]", words=label)
        return Page(self._client, self._client.get(urljoin(str(self.response.url), anchor.get("href"))))

    def _send(self, form, values):
        address = urljoin(str(self.response.url), form.action)
        return Page(self._client, self._client.post(address, data=dict(form.form_values()) | values))
