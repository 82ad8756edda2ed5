"""Rendering. The stylesheet and the script are inside each page, and the policy names them by hash."""

import tomllib
from base64 import b64encode
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from http import HTTPStatus
from importlib.resources import files
from urllib.parse import parse_qsl

import jinja2
from markupsafe import Markup
from starlette.requests import Request
from starlette.responses import HTMLResponse

from freebusy_itip._core.model.reading import Language

_INLINE = ("style.css", "suggest_zone.js")
_PROBLEMS = {
    HTTPStatus.NOT_FOUND: "wrong_link",
    HTTPStatus.TOO_MANY_REQUESTS: "too_often",
    HTTPStatus.INTERNAL_SERVER_ERROR: "unavailable",
    HTTPStatus.SERVICE_UNAVAILABLE: "unavailable",
}


def page(template: str, language: Language, status: int = HTTPStatus.OK, **values: object) -> HTMLResponse:
    html = _templates().get_template(template).render(language=language.value, **values)
    return HTMLResponse(html, status)


def problem_page(request: Request, status: int, headers: Mapping[str, str] | None = None) -> HTMLResponse:
    """It names nobody, and is the same for a link that is wrong, expired or revoked."""
    language, problem = browsers_language(request), _PROBLEMS.get(HTTPStatus(status), "bad_form")
    words = phrases("problems", language)
    response = page("problem.html", language, status, title=words[problem], cure=words[f"{problem}_cure"])
    response.headers.update(headers or {})
    if status in (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.SERVICE_UNAVAILABLE):
        response.headers["Retry-After"] = "60"
    return response


async def form_of(request: Request) -> dict[str, str]:
    """No form of ours has a file, so nothing else is parsed."""
    return dict(parse_qsl((await request.body()).decode(errors="replace")))


def browsers_language(request: Request) -> Language:
    asked = (entry.strip()[:2].lower() for entry in request.headers.get("accept-language", "").split(","))
    return next((Language(code) for code in asked if code in tuple(Language)), Language.ENGLISH)


@cache
def phrases(name: str, language: Language) -> Mapping[str, str]:
    """From phrases/NAME.toml, which has a table for each language."""
    words: dict[str, str] = tomllib.loads(_text(f"phrases/{name}.toml"))[language.value]
    return words


@cache
def content_policy() -> str:
    style, script = (b64encode(sha256(_text(name).encode()).digest()).decode() for name in _INLINE)
    return (
        f"default-src 'none'; style-src 'sha256-{style}'; script-src 'sha256-{script}'; img-src data:;"
        " form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    )


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    templates.globals["style"], templates.globals["script"] = (Markup(_text(name)) for name in _INLINE)
    return templates


def _text(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
