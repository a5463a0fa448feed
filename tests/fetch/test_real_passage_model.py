"""The default model, which `internet-search download-model` must have fetched."""

import pytest

from internet_search.model.files import DEFAULT_MODEL
from tests.standins.web import article, plain

pytestmark = pytest.mark.external

TOPICS = {
    "How do I get my money back?": "Refunds are paid to the original card within ten working days.",
    "Can I bring my dog?": "Pets are welcome in the garden rooms, for a small extra charge.",
    "Where do I leave the car?": "Guests may use the underground parking behind the building.",
    "Is there internet access?": "A wireless network covers every floor, and reception has the password.",
    "What time is the morning meal?": "Breakfast is served from seven until ten in the conservatory.",
    "I use a wheelchair": "Ramps and a lift make all floors accessible to disabled visitors.",
}


@pytest.fixture
def with_model(make_client):
    return make_client(passage_model=DEFAULT_MODEL, fetch_timeout=120)


@pytest.fixture
def hotel(site):
    return site.serve("/", article("Hotel", [f"{answer}</p><h2>More</h2><p>" for answer in TOPICS.values()]))


def test_questions_in_other_words_find_their_answers(with_model, web, hotel):
    def answered(client):
        return [answer in client.fetch_page(hotel, query=query, max_chars=130).text for query, answer in TOPICS.items()]

    assert all(answered(with_model))
    assert sum(answered(web)) < len(TOPICS) / 2


def test_a_question_that_the_page_does_not_touch_is_no_match(with_model, hotel):
    page = with_model.fetch_page(hotel, query="What is the capital of Peru?", max_chars=130)
    assert page.matches == 0
    assert "only the closest in meaning" in page.warnings[0]
    assert page.warnings[1:] == ['This page does not mention "Peru".']


@pytest.mark.parametrize("name", ["-v", "-w", "max_retries", "max_tries", "E0502", "E0503"])
def test_an_identifier_wins(with_model, site, name):
    names = ["-v", "-w", "max_retries", "max_tries", "E0502", "E0503"]
    text = "\n\n".join(f"Another thing that the manual has to describe at some length is `{each}`." for each in names)
    assert (
        f"`{name}`" in with_model.fetch_page(site.serve("/", plain(text)), query=f"what is {name}", max_chars=100).text
    )


@pytest.mark.parametrize(
    "sentence",
    [
        "Die Brücke über den Fluss wurde im letzten Jahrhundert gebaut.",
        "Le pont qui traverse la rivière fut construit pendant le siècle dernier.",
        "Nehrin üzerindeki köprü geçen yüzyılda yapıldı.",
        "Cây cầu bắc qua sông được xây trong thế kỷ trước.",
        "Мост через реку построили в прошлом веке.",
        "สะพานข้ามแม่น้ำสร้างขึ้นในศตวรรษที่แล้ว",
        "بني الجسر فوق النهر في القرن الماضي.",
        "这座大桥建于上个世纪。",
    ],
)
def test_other_languages_are_ranked_by_spelling(with_model, web, site, sentence):
    url = site.serve("/", plain(f"{sentence}\n\n" * 40))
    by_model, by_spelling = (client.fetch_page(url, query="bridge", max_chars=200) for client in (with_model, web))
    assert (by_model.text, by_model.warnings) == (by_spelling.text, by_spelling.warnings)


def test_links_are_sorted_by_meaning(with_model, site):
    paths = ["careers", "refunds", "parking", "breakfast-menu"]
    url = site.serve("/sitemap.txt", plain("\n".join(f"https://hotel.example/{path}" for path in paths)))
    assert "refunds" in with_model.fetch_page(url, view="links", query="money back").text.splitlines()[0]
