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
        ("Port,Fee\nAyr,£12\nOban,£9\n", "cp1252", None),
        ("Größe;Preis\n38;12,50 €\n", "cp1252", None),
        (RUSSIAN, "cp866", None),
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
