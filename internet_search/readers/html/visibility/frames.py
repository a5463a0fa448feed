"""Frames, which show another page that we do not download. One that may hold content is worth a link."""

import re

from turbohtml import Element

FRAME_TAGS = ("iframe", "embed", "object")

_WIDGET = re.compile(
    r"doubleclick|googlesyndication|googletagmanager|amazon-adsystem|safeframe|captcha|consent|cookie|/plugins/"
    r"|/widgets?/|comment|subscribe|newsletter|(?<![a-z])(?:ads?|advert\w*|banner|pixel|track\w*|sync|chat)(?![a-z])"
    r"|\.(?:svg|swf|png|gif|jpe?g)\b",
    re.IGNORECASE,
)
_VIDEO = re.compile(r"youtu\.?be|vimeo|video|wistia|dailymotion|brightcove|jwplayer", re.IGNORECASE)
_SMALL_SIDE = re.compile(r"\s*\d\d?(?:px)?\s*")
_SMALL_STYLE = re.compile(r"(?<![-\w])(?:width|height)\s*:\s*\d\d?(?:px)?\s*(?:;|!|$)", re.IGNORECASE)


def frame_address(frame: Element) -> str:
    written = filter(None, map(frame.attr, ("data-src", "data-lazy-src", "src", "data")))
    return next((each for each in written if not each.lstrip().startswith(("about:", "data:", "javascript:"))), "")


def is_video(frame: Element) -> bool:
    return bool(_VIDEO.search(frame_address(frame)))


def may_hold_content(frame: Element) -> bool:
    """False for advertisements, trackers and buttons."""
    address = frame_address(frame)
    if not address or frame.attr("aria-hidden") == "true" or _SMALL_STYLE.search(frame.attr("style") or ""):
        return False
    names = " ".join(filter(None, (address.partition("?")[0], *map(frame.attr, ("id", "class", "title")))))
    return not _WIDGET.search(names) and not any(
        _SMALL_SIDE.fullmatch(frame.attr(s) or "") for s in ("width", "height")
    )
