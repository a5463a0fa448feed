"""What a site's API gave for one page, before it is written as text."""

import json
from dataclasses import asdict, dataclass
from html import escape
from typing import Self


@dataclass(frozen=True, kw_only=True)
class Post:
    """A question, an answer, a comment, a README or a paper's section. The first post of a thread needs no heading."""

    heading: str = ""
    level: int = 2
    # One line of plain text under the heading, such as the date, the licence and the post's address.
    details: str = ""
    body: str = ""
    is_html: bool = False
    # Source code that the post comments on.
    diff: str = ""
    # The URL fragments by which the site links to this post.
    fragments: tuple[str, ...] = ()


def listed(heading: str, lines: list[str]) -> Post:
    """A list of plain lines. An empty one leaves no trace."""
    items = "".join(f"<li>{escape(line)}</li>" for line in lines)
    return Post(heading=heading, body=f"<ul>{items}</ul>", is_html=True) if lines else Post()


@dataclass(frozen=True, kw_only=True)
class Thread:
    url: str
    title: str
    author: str | None = None
    published: str | None = None
    posts: tuple[Post, ...]
    # The closing line: where the text comes from, under what licence, and what the site's page has besides.
    credit: str
    warnings: tuple[str, ...] = ()

    def to_bytes(self) -> bytes:
        return json.dumps(asdict(self)).encode()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        fields = json.loads(data)
        posts = tuple(Post(**post | {"fragments": tuple(post["fragments"])}) for post in fields["posts"])
        return cls(**fields | {"posts": posts, "warnings": tuple(fields["warnings"])})
