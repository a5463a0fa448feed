"""Restores text that Cloudflare took for an email address and masked, such as `tidekit@4.2.1`."""

from turbohtml import Element, Text

_MASKED_LINK = "/cdn-cgi/l/email-protection#"


def unmask_emails(body: Element) -> None:
    for element in body.select(f'[data-cfemail], a[href*="{_MASKED_LINK}"]'):
        if text := _decoded(element.attr("data-cfemail") or ""):
            element.replace_with(Text(text))
        elif address := _decoded((element.attr("href") or "").partition(_MASKED_LINK)[2]):
            element.attrs["href"] = f"mailto:{address}"


def _decoded(masked: str) -> str:
    """The hex digits are a key byte, then each byte of the text XOR that key."""
    try:
        key, *rest = bytes.fromhex(masked)
        return bytes(byte ^ key for byte in rest).decode()
    except ValueError:
        return ""
