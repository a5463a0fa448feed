import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.provisional import urls

from internet_search.urls import identity, is_web_url, redacted, with_credentials_of, without_credentials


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
