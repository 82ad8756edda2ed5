"""HTML mail as the plain text that a reader sees, with ">" before each quoted line.

`html.parser` takes quadratic time on unclosed tags in the Python versions that we support. Each
token here matches at the first attempt, so the time is linear.
"""

import re
from collections import Counter
from html import unescape

_MAX_MARKUP = 5_000_000  # leaves room for inline images
_MAX_TOKENS = 200_000
_MAX_QUOTE_MARKS = 5
_TOKEN = re.compile(
    r"""<!--.*?(?:-->|\Z)
    |<(?P<raw>style|script|title|textarea)(?=[\s>]).*?(?:</(?P=raw)\s*>|\Z)
    |<[!?][^>]*>?
    |<(?P<closing>/)?(?P<tag>[a-z][a-z0-9:-]{0,40})(?=[\s/>]|\Z)
        (?P<attributes>(?:[^>=]+|=\s*"[^"]*"?|=\s*'[^']*'?|=){0,200})>?
    |(?P<text>[^<]+|<)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([^\s="']+)(?:\s*=\s*("[^"]*"?|'[^']*'?|\S*))?""")
_ENTITY = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|\w{1,32});?")
_HIDING_STYLE = re.compile(
    r"(?:^|;)(?:display:none|visibility:(?:hidden|collapse)|mso-hide:all"
    r"|(?:opacity|font-size|max-height):0(?:\.0+)?(?:[a-z]{2,3}|%)?)(?:!important)?(?:;|$)"
)
_HIDING_RULE = re.compile(r"\.([\w-]{1,60})\s*\{([^{}]*)\}")
# Containers that hold the whole of an earlier mail without being a blockquote. Gmail's is not one
# of them, because inline replies sit inside it.
_QUOTE_CONTAINER = re.compile(
    r"yahoo_quoted|olk_src_body_section|moz-forward-container|protonmail_quote|zmail_extra(?!_)"
)
_HIDDEN_TAGS = {"template", "xml", "del", "s", "strike"}  # words that are struck out are withdrawn
_VOID_TAGS = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_BLOCK_TAG = re.compile(r"p|div|blockquote|pre|h[1-6]|[oud]l|li|d[dt]|table|tr|section|article|header|footer")


def html_to_text(markup: str) -> str:
    page = _Page()
    for count, token in enumerate(_TOKEN.finditer(markup, 0, _MAX_MARKUP)):
        if count == _MAX_TOKENS:
            break
        if token["text"]:
            page.write(_ENTITY.sub(lambda entity: unescape(entity[0]), token["text"]))
        elif token["closing"]:
            page.close(token["tag"].lower())
        elif token["tag"]:
            page.open(token["tag"].lower(), token["attributes"].lower())
        elif token["raw"]:
            page.read_styles(token[0].lower())
    page.end_line()
    return "\n".join(page.lines)


def _hides(style: str) -> bool:
    return bool(_HIDING_STYLE.search("".join(style.split())))


class _Page:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self._pieces: list[str] = []
        self._hidden_classes: set[str] = set()
        # An element is known by its tag and by how many of that tag are open. Only its own end tag
        # ends it, so a stray one cannot let quoted or hidden text out.
        self._open: Counter[str] = Counter()
        self._quotes: set[tuple[str, int]] = set()
        self._hidden: set[tuple[str, int]] = set()

    def read_styles(self, sheet: str) -> None:
        always = sheet.partition("@media")[0]
        self._hidden_classes |= {name for name, style in _HIDING_RULE.findall(always) if _hides(style)}

    def write(self, text: str) -> None:
        if self._hidden:
            return
        first, *others = text.split("\n") if self._open["pre"] else [text]
        self._pieces.append(first)
        for line in others:
            self.end_line(even_if_empty=True)
            self._pieces.append(line)

    def open(self, tag: str, attribute_text: str) -> None:
        if tag in _VOID_TAGS:
            if tag in ("br", "hr") and not self._hidden:
                self.end_line(even_if_empty=True)
            return
        attributes = {name: value.strip("\"'") for name, value in _ATTRIBUTE.findall(attribute_text)}
        is_quote = self._is_quote(tag, attributes)
        if is_quote or _BLOCK_TAG.fullmatch(tag):
            self.end_line()
        self._open[tag] += 1
        if is_quote:
            self._quotes.add((tag, self._open[tag]))
        if self._is_hidden(tag, attributes):
            self._hidden.add((tag, self._open[tag]))

    def close(self, tag: str) -> None:
        if not self._open[tag]:
            return
        element = (tag, self._open[tag])
        self._open[tag] -= 1
        self._hidden.discard(element)
        if element in self._quotes:
            self.end_line()
            self._quotes.remove(element)
            self.end_line(even_if_empty=True)
        elif _BLOCK_TAG.fullmatch(tag):
            self.end_line()
        elif tag in ("td", "th"):
            self.write(" ")

    def end_line(self, even_if_empty: bool = False) -> None:
        line = "".join(self._pieces)
        self._pieces.clear()
        if even_if_empty or line.strip(" \t\r\n"):  # a lone &nbsp; is how Outlook writes a blank line
            self.lines.append("> " * min(len(self._quotes), _MAX_QUOTE_MARKS) + " ".join(line.split()))

    @staticmethod
    def _is_quote(tag: str, attributes: dict[str, str]) -> bool:
        names = f"{attributes.get('class', '')} {attributes.get('id', '')}"
        return (
            tag == "blockquote" or attributes.get("name") == "quote" or bool(_QUOTE_CONTAINER.search(names))
        )

    def _is_hidden(self, tag: str, attributes: dict[str, str]) -> bool:
        return (
            tag in _HIDDEN_TAGS
            or "hidden" in attributes
            or _hides(attributes.get("style", ""))
            or not self._hidden_classes.isdisjoint(attributes.get("class", "").split())
        )
