import pytest

from internet_search.engines.hits import Hit
from internet_search.search.relevance import answers_query
from tests.standins import markup


def page(*titles):
    return [Hit(title, f"https://site.example/{number}") for number, title in enumerate(titles * 3)]


LAPTOPS = page("The best laptops of 2026, reviewed", "Laptop reviews and ratings", "Notebook tests")
PENSIONS = page("How to choose a pension fund", "What is the best pension in the UK?", "Pension funds for a lifetime")


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("laptp reviw", LAPTOPS),
        ("laptop", LAPTOPS),
        ("which is the best laptop for me to buy as a student", LAPTOPS),
        ('"laptop reviews" -chromebook filetype:pdf intitle:2026', LAPTOPS),
        ("北京天气", page("北京天气预报一周", "北京今日天气_气象台")),
        ("東京の天気", page("東京都の天気予報", "今日の天気 東京")),
        ("서울 날씨", page("서울의 날씨는 맑음", "오늘의 날씨")),
        ("погода в москве", page("Прогноз погоды: Москва", "Погода Москва на 10 дней")),
        ("दिल्ली का मौसम", page("दिल्ली में आज मौसम", "मौसम समाचार")),
        ("أخبار الرياضة", page("آخر أخبار الرياضة اليوم", "الرياضة العالمية")),
        ("อากาศกรุงเทพ", page("พยากรณ์อากาศ กรุงเทพมหานคร")),
        ("thoi tiet da nang", page("Thời tiết Đà Nẵng hôm nay")),
        ("nodejs streams", page("Stream | Node.js documentation")),
        ("C++", page("Learn C++", "cppreference")),
        ("😅", PENSIONS),
    ],
)
def test_good_pages_pass(query, hits):
    assert answers_query(query, hits)


@pytest.mark.parametrize(
    ("query", "hits"),
    [
        ("laptp reviw", PENSIONS),
        ("laptop", PENSIONS),
        ("how to choose the right laptop for a student", page("HOW | English meaning", "How - definition of the word")),
        ("what is the tallest mountain in the world", PENSIONS),
        ("laptop battery replacement", LAPTOPS),
        ("北京天气", page("北（汉语文字）_百科", "北的意思：北方、北京、北极")),
        ("安装 nginx", page("安装的意思", "安装_词典")),
    ],
)
def test_decoys_are_rejected(query, hits):
    assert not answers_query(query, hits)


@pytest.mark.parametrize("engine", ["bing", "searxng"])
def test_a_decoy_is_that_engines_failure(engine, engines, web):
    rows = [(hit.title, hit.url, "") for hit in PENSIONS]
    engines.script(engine, markup.bing_web(rows) if engine == "bing" else markup.searxng(rows, "bing"))
    response = web.search("laptp reviw", engines=[engine, "brave"])
    assert (response.provider, response.warnings) == ("brave", [f"{engine}: Its results were unrelated to the query."])
