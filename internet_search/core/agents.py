"""The names that requests carry in `User-Agent`."""

from internet_search.core.version import __version__

BROWSER_AGENT = (
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/154.0.0.0 Safari/537.36"
)


def product_agent(contact: str | None = None) -> str:
    """The product's own name, with the operator's address or URL if there is one."""
    return f"internet-search/{__version__}" + (f" ({contact})" if contact else "")


def api_agent(user_agent: str | None, contact: str | None) -> str:
    """The name for an official API. The operator's own gives way to a contact address, which some APIs reward."""
    return user_agent if user_agent and not contact else product_agent(contact)
