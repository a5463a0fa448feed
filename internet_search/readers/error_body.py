"""Finds what the body of an HTTP error says about its cause."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from internet_search.core.document import Source
from internet_search.core.text import one_line
from internet_search.readers.decoding import decode_text
from internet_search.readers.html.page import open_page
from internet_search.readers.html.writing.output import write

_MAX_BYTES = 200_000
# The members that APIs explain themselves in, the most telling first.
_MESSAGE_KEYS = ("message", "msg", "errormessage", "errordescription", "detail", "description", "title", "error")
_LIST_KEYS = ("errors", "details", "errormessages")
_FIELD_KEYS = ("field", "loc", "param")
_MAX_MESSAGES = 10
_MAX_DEPTH = 4
_XML_MESSAGE = re.compile(r"<(?:\w+:)?(?:message|faultstring)>([^<]+)<", re.IGNORECASE)
_SITE_FRAME = "nav, aside, footer, header:not(:has(h1)), address, hr + center, button, [role=navigation]"


def explanation(source: Source) -> str:
    """One line, or "" for a body that is not text. It is not shortened, so that secrets in it can still be found."""
    source = replace(source, body=source.body[:_MAX_BYTES], cut=source.cut or len(source.body) > _MAX_BYTES)
    text = decode_text(source).strip()
    if "\x00" in text:
        return ""
    if text.startswith(("{", "[")):
        return one_line(_from_json(text))
    if "html" not in source.media_type and (message := _XML_MESSAGE.search(text)):
        return one_line(message[1])
    return one_line(_from_html(source) if "html" in source.media_type or text.startswith("<") else text)


def _from_json(text: str) -> str:
    try:
        value = json.loads(text)
        messages = dict.fromkeys(islice(_messages(value, 0), _MAX_MESSAGES))
        # Written anew, because an escape such as \/ would hide a secret from the search for it.
        return "; ".join(messages) or (json.dumps(value, ensure_ascii=False) if value else "")
    except (ValueError, RecursionError):
        return text.replace("\\/", "/")


def _messages(value: object, depth: int) -> Iterator[str]:
    if isinstance(value, str) and value.strip():
        yield value
    elif isinstance(value, list) and depth < _MAX_DEPTH:
        for item in value:
            yield from _messages(item, depth + 1)
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        members = {key.lower().replace("_", ""): member for key, member in value.items()}
        own = [message for key in (*_MESSAGE_KEYS, *_LIST_KEYS) for message in _messages(members.get(key), depth + 1)]
        if field := next(filter(None, map(members.get, _FIELD_KEYS)), None):
            name = ".".join(map(str, field)) if isinstance(field, list) else field
            yield f"{name}: {own[0] if own else members.get('code', 'invalid')}"
        elif own or not depth:
            yield from own
        else:
            # A form's errors are listed under the names of its fields.
            yield from (
                f"{key}: {message}" for key, member in value.items() for message in _messages(member, depth + 1)
            )


def _from_html(source: Source) -> str:
    page = open_page(source)
    content = page.body.select_one("main, [role=main]")
    page = replace(page, body=content) if content and content.text.strip() else page
    document = write(page, "text", set(page.body.select(_SITE_FRAME)))
    start = next((heading.start for heading in document.headings if heading.level == 1), 0)
    lines = [line.strip() for line in document.text[start:].splitlines() if line.strip()]
    return " ".join([*(line if line[-1] in ".:!?" else f"{line}." for line in lines[:-1]), *lines[-1:]])
