import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given

from internet_search.excerpts.passages import PassageFinder
from internet_search.excerpts.window import window
from tests.excerpts.documents import FILLER, buried, document, documents, entries, sizes, sought


def best(page, query, max_chars=400):
    return PassageFinder().best(page, query, max_chars=max_chars)


def scattered(*paragraphs):
    return buried(f"\n\n{FILLER}".join(paragraphs))


@pytest.mark.parametrize(
    ("query", "answer", "other"),
    [
        ("when do otters hunt", "The otter goes hunting at dusk.", "When do the trains leave?"),
        ("Länge der Brücke", "Die Hängebrücke hat eine Gesamtlänge von 900 Metern.", "Der Turm der Stadt ist alt."),
        ("大桥有多长", "这座大桥全长九百米。", "这座城市有很多公园。"),
        ("橋の長さは", "この橋の長さは九百メートルです。", "この町には公園があります。"),
        ("다리의 길이", "이 다리는 길이가 구백 미터입니다.", "이 도시에는 공원이 많습니다."),
        ("पुल की लंबाई", "इस पुल की लम्बाई नौ सौ मीटर है।", "शहर की आबादी बहुत है।"),
        ("สะพานยาวเท่าไร", "สะพานแห่งนี้ยาวเก้าร้อยเมตร", "เมืองนี้มีสวนมากมาย"),
        ("ما طول الجسر", "وللجِسر طولٌ يبلغ تسعمئة متر.", "في المدينة حدائق كثيرة."),
        ("длина моста", "Мост имеет длину девятьсот метров.", "В городе много парков."),
        ("CHIEU DAI CAU", "Chiều dài cầu là chín trăm mét.", "Thành phố có công viên."),
        ("ai bán bàn gỗ", "Ở chợ có bán bàn làm bằng gỗ.", "Ai bận, bạn gõ cửa."),
        ("IŞIK İLE ISINMA", "Işık ile ısınma mümkündür.", "Su ile soğutma gerekir."),
        ("köprülerindekiler", "Bu köprü çok uzundur.", "Evlerindeki su."),
        ("asyncio.TaskGroup", "Use `asyncio.TaskGroup` here.", "In asyncio, a task group is a group."),
        ("--no-cache", "Pass `--no-cache` to rebuild.", "There is no cache, no cache at all."),
        ("E0502", "Error E0502 is about borrowing.", "Error E0503 is not, nor is E05021."),
        ("what does -v do", "Add `-v` for more detail.", "Add `-w` for more detail."),
        ("max_retries", "Set max\\_retries to three.", "The max of the retries is unknown."),
        ("C++", "It is written in C++ throughout.", "It is written in C# throughout."),
    ],
)
def test_the_answer_is_found_in_any_script_and_by_identifier(query, answer, other):
    assert answer in best(scattered(other, answer, other), query, 100).text


def test_a_query_in_another_case_spacing_or_unicode_form_gives_the_same_passages():
    page = scattered("The café opens at nine.", "The shop opens at ten.")
    assert len({best(page, query) for query in ("café opens", " CAFÉ\t OPENS ", "cafe\u0301 ｏｐｅｎｓ")}) == 1


def test_a_page_that_fits_is_returned_whole():
    excerpt = best(document("A short page."), "pages")
    assert (excerpt.text, excerpt.truncated, excerpt.matches, excerpt.warnings) == ("A short page.", False, 1, ())


@pytest.mark.parametrize(("text", "query"), [("A short page.", "zebra quartz"), ("# 港\n\n潮汐表", "水獭"), ("", "a")])
def test_a_page_that_fits_but_has_no_word_of_the_query_is_no_match(text, query):
    excerpt = best(document(text), query)
    assert (excerpt.text, excerpt.truncated, excerpt.matches) == (text, False, 0)
    assert "Nothing on this page matches" in excerpt.warnings[0]


@pytest.mark.parametrize("page", [document(FILLER), document(" " * 900)])
@pytest.mark.parametrize("query", ["zebra quartz", "extraterrestrial twine", "水獭", "?"])
def test_when_nothing_matches_the_beginning_is_returned(page, query):
    excerpt = best(page, query)
    assert (excerpt.matches, excerpt.next_start_index) == (0, None)
    assert excerpt.text
    assert page.text.startswith(excerpt.text)
    assert "Nothing on this page matches" in excerpt.warnings[0]


def test_a_heading_counts_for_the_text_beneath_it_and_opens_the_passage():
    page = document(
        f"# Shop\n\n{FILLER}## Help\n\n### Refunds\n\nWrite to us.\n\nAllow ten days.\n\n## Jobs\n\n{FILLER}"
    )
    text = best(page, "refunds").text
    assert text.startswith("[Help > Refunds | start_index=")
    assert "Allow ten days." in text


def test_link_targets_do_not_count():
    assert best(buried("See [this](https://example.org/otter-habits)."), "otter habits").matches == 0


def test_a_code_block_stays_whole_where_it_fits():
    code = "```python\n" + "step = prepare_everything()\n\n" * 8 + "launch_rocket(step)\n```"
    assert code in best(buried(code), "launch_rocket").text
    assert "launch_rocket(step)" in best(buried(code), "launch_rocket", 150).text


@pytest.mark.parametrize(
    ("header", "row"), [("| Port | Depth |\n|---|---|", "| {} | {} metres |"), ("port,depth", '"{}, north",{}')]
)
@pytest.mark.parametrize(("title", "line_end"), [([], "\n"), ([], "\r\n"), ([], "\r"), (["Survey,", ""], "\n")])
def test_rows_keep_their_header(header, row, title, line_end):
    rows = [row.format("Valparaiso" if number == 150 else f"Dock {number}", number) for number in range(300)]
    text = best(document("\n".join([*title, header, *rows]).replace("\n", line_end)), "valparaiso").text
    assert header.replace("\n", line_end) in text
    assert rows[150] in text


def test_a_signature_comes_with_its_description_before_mere_mentions():
    definition = "tree.prune(depth)\n\nRemove every branch below the given level."
    mention = "Afterwards you might well call tree.prune again."
    assert definition in best(scattered(mention, definition, mention), "tree.prune", 120).text


@pytest.mark.parametrize("option", ["-n", "--rehearse", "--dry-run"])
def test_each_name_of_an_option_comes_with_its_description(option):
    page = buried("-n\n\n--rehearse\n\n--dry-run\n\nDo everything except sending the updates.")
    assert "Do everything except" in best(page, option, 100).text


def test_a_row_of_a_huge_table_keeps_its_header():
    rows = "".join(f"| Dock {number} | {'deep water ' * 50}|\n" for number in range(2500))
    text = best(document(f"| Port | Depth |\n|---|---|\n{rows}| Valparaiso | nine |\n"), "valparaiso", 200).text
    assert "| Port | Depth |" in text
    assert "| Valparaiso | nine |" in text


def test_passages_end_at_sentences():
    sentences = [f"Sentence number {number} was written by Dr. Lee about nothing." for number in range(60)]
    sentences[30] = "The otter sleeps in a holt by the U.S. border."
    found = entries(best(document(" ".join(sentences)), "where does the otter sleep"))
    assert any(sentences[30] in text for _, text in found)
    assert all(
        text.startswith(("Sentence", "The otter")) and text.endswith(("nothing.", "border.")) for _, text in found
    )


def test_a_sentence_longer_than_the_reply_is_cut_around_the_words_sought():
    assert "and otter and" in best(document("and " * 2000 + "otter " + "and " * 2000), "otter", 100).text


def test_kept_indexes_stay_within_their_limit():
    finder = PassageFinder(max_cached_bytes=400_000)
    tracemalloc.start()
    try:
        for number in range(20):
            finder.best(buried(f"otter {number}"), "otter", max_chars=200)
        kept, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert 100_000 < kept < 800_000


def test_threads_share_a_finder():
    finder, pages = PassageFinder(max_cached_bytes=400_000), [buried(f"Otter {number}.") for number in range(5)] * 8
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda page: finder.best(page, "otter", max_chars=400), pages))
    assert found == [best(page, "otter") for page in pages[:5]] * 8


@given(documents, sought, sizes)
def test_passages_fit_are_in_order_and_can_be_read_on_from(page, query, max_chars):
    excerpt = best(page, query, max_chars)
    assert len(excerpt.text) <= max_chars
    assert excerpt.next_start_index is None
    if excerpt.truncated and excerpt.matches:
        found = entries(excerpt)
        assert len(found) == excerpt.matches
        assert found == sorted(found)
        assert all(
            text and window(page, start_index=start, max_chars=50_000).text.startswith(text) for start, text in found
        )


@pytest.mark.parametrize(
    ("query", "answer"),
    [("when do otters hunt?", "The otter goes hunting at dusk."), ("大桥有多长", "这座大桥全长九百米。")],
)
@pytest.mark.parametrize("place", [0, 1_999_990, 2_999_000])
def test_a_page_too_long_to_index_whole_is_still_searched_to_its_end(query, answer, place):
    filler = FILLER * (3_000_000 // len(FILLER))
    page = document(f"{filler[:place]}\n\n{answer}\n\n{filler[place:]}")
    assert answer in best(page, query).text


def test_a_callouts_title_comes_with_its_own_text_and_not_with_what_follows():
    page = buried("> **Warning**\n>\n> The fuel berth dries at low water.\n\nVisitors may moor on the north pontoon.")
    assert "Warning" in best(page, "fuel berth", 120).text
    assert "Warning" not in best(page, "visitors north pontoon", 120).text


def test_a_sentence_that_introduces_code_never_comes_without_it():
    page = scattered(*(f"To remove a package in way {way}, run this:\n\n```\ntool -{way}\n```" for way in "ABCDEFG"))
    for max_chars in range(150, 600, 7):
        text = best(page, "remove a package", max_chars).text
        assert 0 < text.count("run this:") == text.count("run this:\n\n```\ntool -")
