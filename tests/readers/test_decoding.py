import pytest

from internet_search.core.document import Source
from internet_search.readers.decoding import decode_text, parse_html

URL = "https://example.com/"
CHINESE = "潮汐磨坊在停工四十年后重新磨出了面粉，志愿者修复了水轮。"
JAPANESE = "潮の水車小屋は四十年ぶりに小麦粉をひきました。"
RUSSIAN = "Приливная мельница снова мелет муку после сорока лет простоя, и пекари уже сделали заказы."


@pytest.mark.parametrize(
    ("text", "codec", "meta", "header"),
    [
        (CHINESE, "gbk", "gbk", None),
        (JAPANESE, "shift_jis", "Shift_JIS", None),
        (RUSSIAN, "cp1251", None, None),
        (RUSSIAN, "koi8-r", "utf-8", "KOI8-R"),
        (RUSSIAN, "utf-16", None, "iso-8859-1"),
        (RUSSIAN, "utf-8", None, "no-such-charset"),
    ],
)
def test_html(text, codec, meta, header):
    markup = (f'<meta charset="{meta}">' if meta else "") + f"<p>{text}</p>"
    assert parse_html(Source(URL, markup.encode(codec), charset=header)).text == text


@pytest.mark.parametrize(
    ("text", "codec", "header"),
    [
        ("if a<b and b>0:\r\n\tpass", "ascii", None),
        (CHINESE, "gbk", "GB2312"),
        (RUSSIAN, "cp1251", None),
        (RUSSIAN, "utf-8-sig", "iso-8859-1"),
        (RUSSIAN, "utf-16", None),
        (RUSSIAN, "utf-8", "utf-7"),
        ("", "ascii", None),
    ],
)
def test_text(text, codec, header):
    assert decode_text(Source(URL, text.encode(codec), "text/plain", header)) == text


def test_utf8_cut_in_mid_character_is_still_utf8():
    source = Source(URL, CHINESE.encode()[:-1], cut=True)
    assert decode_text(source) == parse_html(source).text == CHINESE[:-1]


FRENCH = "Café déjà vu, s’il vous plaît — à bientôt."


@pytest.mark.parametrize(
    ("text", "codec", "header"),
    [
        (FRENCH, "utf-8", "ISO-8859-1"),
        (CHINESE, "utf-8", "us-ascii"),
        (FRENCH, "cp1252", "utf-8"),
        (FRENCH, "cp1252", "latin1"),
        (RUSSIAN, "cp1251", "UTF8"),
    ],
)
def test_a_servers_default_charset_gives_way_to_bytes_that_disprove_it(text, codec, header):
    source = Source(URL, text.encode(codec), charset=header)
    assert (parse_html(source).text, decode_text(source)) == (text, text)


@pytest.mark.parametrize(("codec", "meta", "header"), [("gbk", "gbk", "utf-8"), ("utf-8", "iso-8859-1", None)])
def test_a_wrong_default_is_corrected_in_a_page_with_a_meta_charset(codec, meta, header):
    body = f'<meta charset="{meta}"><p>{CHINESE}'.encode(codec)
    assert parse_html(Source(URL, body, charset=header)).text == CHINESE


@pytest.mark.parametrize(("text", "strays"), [("Price: 5", 1), (CHINESE, 5)])
def test_stray_bytes_do_not_disprove_utf8(text, strays):
    assert decode_text(Source(URL, text.encode() + b"\xa3" * strays, charset="utf-8")) == text + "\ufffd" * strays
