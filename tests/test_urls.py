import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.provisional import urls

from internet_search.core.urls import (
    identity,
    is_web_url,
    redacted,
    service_address,
    with_credentials_of,
    without_credentials,
)


@given(urls().filter(is_web_url).map(lambda url: url.partition("#")[0].partition("?")[0]))
def test_a_page_keeps_its_identity_however_it_is_linked(url):
    variant = url.replace("http://", "https://").rstrip("/") + "/?utm_source=feed&fbclid=1#part"
    assert identity(variant) == identity(url) != identity(f"{url}?page=2")


@given(urls(), st.text("abc%:@!", min_size=1))
def test_credentials_never_survive(url, password):
    secret = url.replace("//", f"//user:Z{password}@", 1)
    assert without_credentials(secret) == url
    assert "user:Z" not in redacted(f"could not reach {secret} today")


def test_secret_looking_parameters_are_masked_and_others_kept():
    assert (
        redacted("https://a.example/?q=tea&api_key=1&X-Amz-Signature=2")
        == "https://a.example/?q=tea&api_key=***&X-Amz-Signature=***"
    )


@pytest.mark.parametrize("url", ["https://a.example.evil.test/", "http://a.example/", "https://a.example:444/"])
def test_credentials_stay_with_their_origin(url):
    assert with_credentials_of("https://me:pw@a.example/x", url) == url


@pytest.mark.parametrize("password", ["hun#ter2", "hun/ter2", "hun?ter2"])
def test_an_unescaped_password_is_still_a_password(password):
    url = f"http://me:{password}@a.example:81/x"
    assert without_credentials(url) == service_address(url) == "http://a.example:81/x"
    assert redacted(f"see {url} now") == "see http://***@a.example:81/x now"


@pytest.mark.parametrize("url", ["https://a.example:81/@me", "http://[::1]:81/@me", "https://a.example/a:b/@me"])
def test_an_at_sign_in_a_path_is_no_credential(url):
    assert without_credentials(url) == redacted(url) == url


@pytest.mark.parametrize("name", ["sessionid", "PHPSESSID", "jwt", "user[token]", "user%5Btoken%5D", "access%5Ftoken"])
def test_other_names_for_secrets(name):
    assert redacted(f"https://a.example/?{name}=1&q=2") == f"https://a.example/?{name}=***&q=2"
