"""White space as a browser shows it."""


def collapse(text: str) -> str:
    text = text.strip()
    # Most text needs nothing more, and finding that out costs a fraction of splitting it into words.
    return text if "\n" not in text and "  " not in text and text.isprintable() else " ".join(text.split())
