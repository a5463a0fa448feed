"""The errors for a document that cannot be read."""

from internet_search.errors import UnsupportedContentError


def encrypted() -> UnsupportedContentError:
    return UnsupportedContentError(
        "This document is encrypted, and cannot be read without its key. Try another source."
    )


def damaged() -> UnsupportedContentError:
    return UnsupportedContentError("This document is damaged and cannot be read. Try another source.")


def too_large(reason: str) -> UnsupportedContentError:
    return UnsupportedContentError(f"This document is too large to read: {reason}. Try another source.")
