import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings

from internet_search.core.document import Document
from internet_search.excerpts.chunks import Chunk
from internet_search.excerpts.embedding import Embedder
from internet_search.excerpts.meaning import MeaningScorer
from internet_search.excerpts.passages import PassageFinder
from internet_search.excerpts.window import window
from tests.excerpts.documents import FILLER, buried, document, documents, entries, sizes, sought
from tests.standins.model import write_model

ANSWER = "The refund takes ten days."


class RecordingEmbedder(Embedder):
    def __init__(self, **options):
        with TemporaryDirectory() as folder:
            write_model(Path(folder), **options)
            super().__init__(Path(folder, "model.onnx"), Path(folder, "tokenizer.json"))
        self.texts = []

    def embed(self, text):
        self.texts.append(text)
        return super().embed(text)


@pytest.fixture
def model():
    return RecordingEmbedder()


@pytest.fixture
def finder(model):
    return PassageFinder(lambda seconds_left: model)


def varied(count, mark="part"):
    """Paragraphs that differ, so that each has to be embedded."""
    return "".join(f"{'Ordinary prose fills this part. ' * 7}Look here, {mark} {n}.\n\n" for n in range(count))


def test_a_synonym_finds_the_answer_that_spelling_misses(finder):
    page = buried(ANSWER)
    assert ANSWER in finder.best(page, "reimbursement", max_chars=200).text
    assert ANSWER not in PassageFinder().best(page, "reimbursement", max_chars=200).text


@pytest.mark.parametrize("query", ["reimbursement", "What about the reimbursement?", "zebra", "stakes", "defund"])
def test_without_a_key_word_on_the_page_there_is_no_match_and_a_warning(finder, query):
    excerpt = finder.best(buried(f"What about it? {ANSWER}"), query, max_chars=200)
    assert excerpt.matches == 0
    assert entries(excerpt)
    assert ["only the closest in meaning" in warning for warning in excerpt.warnings] == [True]


@pytest.mark.parametrize("query", ["reimbursement days", "REFUNDED", "taking", "day", "stop", "copies", "cafés", "-v"])
def test_with_a_form_of_a_word_on_the_page_there_is_no_warning(finder, query):
    excerpt = finder.best(buried(f"{ANSWER} Add `-v` for a copy. The café stopped."), query, max_chars=200)
    assert (excerpt.matches, excerpt.warnings) == (len(entries(excerpt)), ())


@pytest.mark.parametrize(("query", "option"), [("what does -v do", "-v"), ("what does -w do", "-w")])
def test_an_identifier_wins_over_one_that_means_the_same_to_the_model(finder, query, option):
    page = buried(f"Add `-v` for more detail.\n\n{FILLER}Add `-w` for more detail.")
    assert f"`{option}`" in finder.best(page, query, max_chars=100).text


def test_the_exact_phrase_wins_over_its_synonyms(finder):
    page = buried(f"The lutra dozes in a holt.\n\n{FILLER}Nobody would ever look here, but the otter sleeps in a holt.")
    assert "otter sleeps" in finder.best(page, "the otter sleeps", max_chars=100).text


def test_a_page_is_embedded_once_and_a_changed_page_only_where_it_changed(finder, model):
    finder.best(document(varied(20)), "refund", max_chars=200)
    assert len(model.texts) == 21
    model.texts.clear()
    finder.best(document(varied(20)), "price", max_chars=200)
    finder.best(document(varied(21)), "otter", max_chars=200)
    assert [text[-8:] for text in model.texts] == ["price", "part 20.", "otter"]


def test_a_page_that_fits_is_not_embedded(finder, model):
    assert finder.best(document(ANSWER), "refund", max_chars=200).text == ANSWER
    assert not model.texts


def test_vectors_beyond_the_limit_are_dropped(model):
    scorer = MeaningScorer(lambda seconds_left: model, max_cached_bytes=500_000)

    def embedded(mark):
        model.texts.clear()
        scorer.similarities(["fee"], [Chunk("", (text,)) for text in varied(30, mark).splitlines()[::2]], lambda: 9)
        return len(model.texts) - 1

    assert [embedded(mark) for mark in ("one", "one", "two", "three", "one")] == [30, 0, 30, 30, 30]


def test_when_time_is_short_the_best_by_spelling_are_embedded_and_the_next_query_goes_on(finder, model):
    page = document(f"{varied(100)}{ANSWER}")
    excerpt = finder.best(page, "repayment days", max_chars=200, seconds_left=lambda: 10 if len(model.texts) < 9 else 0)
    assert ANSWER in excerpt.text
    assert [warning.startswith("Time ran out while ranking by meaning") for warning in excerpt.warnings] == [True]
    assert ANSWER in model.texts
    assert len(model.texts) < 20
    assert finder.best(page, "repayment days", max_chars=200).warnings == ()
    assert len(model.texts) == 103


def test_when_time_is_short_the_reply_has_all_that_spelling_finds(finder, model):
    decoys = "".join(f"## Part {n}\n\nThe reimbursement takes days, {n}.\n\n" for n in range(60))
    page = document(f"{decoys}## Last\n\nRepayments: whatever daytime suits.")
    by_spelling = PassageFinder().best(page, "repayment days", max_chars=120).text
    assert "Repayments" in by_spelling
    late = finder.best(page, "repayment days", max_chars=120, seconds_left=lambda: 10 * (len(model.texts) < 30))
    assert "Repayments" in late.text
    assert "Repayments" not in finder.best(page, "repayment days", max_chars=120).text


def test_the_model_reads_a_short_list_from_anywhere_in_many_pages(finder, model):
    pages = [document(varied(300, mark)) for mark in "abcdefg"] + [document(f"{varied(300)}## Help\n\n{ANSWER}")]
    found = finder.across(pages, "reimbursement days").ranking
    assert (found.pieces[0].document, found.warnings) == (7, ())
    assert 20_000 < sum(map(len, model.texts)) < 70_000


def test_with_no_time_the_ranking_is_by_spelling(finder):
    excerpt = finder.best(buried(ANSWER), "refund", max_chars=200, seconds_left=lambda: 0.1)
    assert excerpt.text == PassageFinder().best(buried(ANSWER), "refund", max_chars=200).text
    assert "no time" in excerpt.warnings[0]


def test_a_model_that_fails_on_a_page_costs_no_answer():
    model = RecordingEmbedder(positions=12)
    excerpt = PassageFinder(lambda seconds_left: model).best(buried(ANSWER), "refund", max_chars=200)
    assert excerpt.text == PassageFinder().best(buried(ANSWER), "refund", max_chars=200).text
    assert "passage model failed" in excerpt.warnings[0]


@pytest.mark.parametrize(
    "sentence",
    [
        "Die Brücke wurde später gebaut. ",
        "这座大桥全长九百米。",
        "पुल की लंबाई नौ सौ है (prose)। ",
        "สะพานแห่งนี้ยาว ",
        "12,5,77\n",
    ],
)
def test_a_page_in_a_language_that_the_model_lacks_is_ranked_by_spelling(finder, model, sentence):
    page = document(sentence * 300)
    assert finder.best(page, sentence, max_chars=200) == PassageFinder().best(page, sentence, max_chars=200)
    assert not model.texts


def test_a_chunk_with_more_tokens_than_the_model_takes_is_still_ranked(finder):
    page = buried(f"{ANSWER}\n\n{'!?' * 290}\n\n{FILLER}{'=' * 190}\n\n{'.,' * 200}. Nobody would look here twice.")
    assert ANSWER in finder.best(page, "repayment", max_chars=200).text


def test_the_place_for_indexing_is_given_up_before_the_model_runs(finder, model):
    @contextmanager
    def indexing():
        yield
        model.texts.append("released")

    finder.best(buried(ANSWER), "refund", max_chars=200, indexing=indexing())
    assert model.texts.index("released") == 0 < len(model.texts) - 1


def test_threads_that_share_a_model_get_what_each_would_get_alone(finder):
    pages = [document(f"{varied(number + 3)}{ANSWER}") for number in range(4)] * 3
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda page: finder.best(page, "repayment", max_chars=200), pages))
    alone = RecordingEmbedder()
    assert found == [PassageFinder(lambda _: alone).best(page, "repayment", max_chars=200) for page in pages]
    assert not [thread for thread in threading.enumerate() if "embed" in thread.name]


LINKS = Document(
    "- [Contact](https://a.example/contact)\n- [Opening hours](https://a.example/hours)\n- [https://a.example/refund.html](https://a.example/refund.html)\nAbout\n"
)


@pytest.mark.parametrize(
    ("with_model", "query", "first", "warning"),
    [
        (True, "reimbursement", "refund", "only the closest in meaning"),
        (True, "hours", "Opening hours", None),
        (False, "refunds", "refund", None),
        (False, "reimbursement", "Contact", "page order"),
    ],
)
def test_links_come_best_first(finder, with_model, query, first, warning):
    excerpt = (finder if with_model else PassageFinder()).best_links(LINKS, query, start_index=0, max_chars=500)
    assert first in excerpt.text.splitlines()[0]
    assert sorted(excerpt.text.splitlines()) == sorted(LINKS.text.splitlines())
    assert excerpt.matches == (0 if warning else None)
    assert [warning in each for each in excerpt.warnings] == [True] * bool(warning)


def test_short_texts_get_comparable_scores(finder):
    contact, price, nothing = finder.score_texts(["contact", "price", ""], "fee")
    assert price > max(contact, nothing) >= 0
    assert finder.score_texts([], "fee") == []


def test_passages_of_several_documents_are_ranked_against_each_other(finder):
    pages = [buried("The otter sleeps in a holt."), document(f"{FILLER}## Help\n\n{ANSWER}")]
    found = finder.across(pages, "reimbursement").ranking
    best = found.pieces[0]
    assert (best.document, found.has_query_word) == (1, False)
    assert pages[1].text[best.piece.start : best.piece.end] == f"## Help\n\n{ANSWER}"
    assert PassageFinder().across(pages, "reimbursement").ranking.pieces == []
    assert finder.across([document("")], "otter").ranking.pieces == []


@pytest.fixture(scope="module")
def shared_model():
    return RecordingEmbedder()


@settings(max_examples=60)
@given(documents, sought, sizes)
def test_passages_by_meaning_fit_and_can_be_read_on_from(shared_model, part, query, max_chars):
    page = document(f"{part.text}\n\n{FILLER}")
    excerpt = PassageFinder(lambda _: shared_model).best(page, query, max_chars=max_chars)
    assert 0 < len(excerpt.text) <= max_chars
    assert not any("failed" in warning for warning in excerpt.warnings)
    for start, text in entries(excerpt):
        assert window(page, start_index=start, max_chars=50_000).text.startswith(text)
