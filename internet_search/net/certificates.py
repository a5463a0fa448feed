"""Which certificates are trusted: the system's, unless a variable names others. Checking is never switched off."""

import os
import ssl
import sys
from pathlib import Path
from typing import Any

from requests.utils import DEFAULT_CA_BUNDLE_PATH
from urllib3.util import create_urllib3_context

from internet_search.errors import NetworkError


def named_certificates() -> Path | None:
    """The file or folder that the environment names."""
    for variable in ("REQUESTS_CA_BUNDLE", "SSL_CERT_FILE", "CURL_CA_BUNDLE"):
        if path := os.environ.get(variable, "").strip():
            if not Path(path).exists():
                raise NetworkError(
                    f"{variable} names {path}, which does not exist. Point it at a file of CA certificates."
                )
            return Path(path)
    return None


def tls_context(named: Path | None) -> ssl.SSLContext:
    """A context for many connections to share, since loading a file of certificates costs more than reading a page."""
    if not named and sys.platform == "darwin":
        return _KeychainContext(ssl.PROTOCOL_TLS_CLIENT)
    context = create_urllib3_context()
    if named:
        context.load_verify_locations(*((None, named) if named.is_dir() else (named, None)))
    else:
        context.load_default_certs()
        # Windows gets a public root only when it first needs it, and a slim container has none.
        if sys.platform == "win32" or not context.cert_store_stats()["x509_ca"]:
            context.load_verify_locations(DEFAULT_CA_BUNDLE_PATH)
    return context


class _KeychainContext(ssl.SSLContext):
    """Has macOS check the certificate, since Python cannot read its keychain as it does the other systems' stores.

    A context of truststore is locked throughout a handshake, so one silent host would hold up all that shared it.
    """

    def wrap_socket(self, *arguments: Any, **options: Any) -> ssl.SSLSocket:
        return self._for_one_connection().wrap_socket(*arguments, **options)

    def wrap_bio(self, *arguments: Any, **options: Any) -> ssl.SSLObject:
        return self._for_one_connection().wrap_bio(*arguments, **options)

    def _for_one_connection(self) -> ssl.SSLContext:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        context.set_alpn_protocols(["http/1.1"])
        return context
