"""Tells that a question is in another language than some pages, by its script and its commonest words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from internet_search.core.document import Document
from internet_search.core.markdown import visible
from internet_search.excerpts.mentions import absent, names_in
from internet_search.excerpts.watch import Watch

# Each language's commonest words, and those that open its questions.
_LANGUAGES = {
    "en English": "the of and to is in that for it with are this you a i do does can how what which why when my",
    "de German": "der die das und ist den von zu mit nicht ein eine für in ich kann wie was welche warum wann wer",
    "fr French": "le la les de des du et est un une pour dans que qui en je il sur comment quel quelle combien",
    "es Spanish": "el la los las de del y es un una para en que se por con no puedo cómo qué cuál cuánto dónde cuándo",
    "pt Portuguese": "o a os as de do da e é um uma para em no na que se com não eu posso como qual quais quanto onde",
    "it Italian": "il la le gli di del della e è un una per in che si con non posso come cosa quale quanto dove perché",
    "nl Dutch": "de het een en van is dat op te voor met niet in zijn ik kan hoe wat welke waarom hoeveel wanneer",
    "sv Swedish": "och att det en ett är som på för med av inte i jag kan hur vad vilken varför när",
    "da Danish": "og at det en et er som på for med af ikke i til jeg kan hvordan hvad hvilken hvorfor",
    "pl Polish": "i w z na się nie do jest to że dla od mogę jak co czy ile jaki dlaczego gdzie",
    "cs Czech": "a v se na je že pro z do to nebo jsou mohu jak co kolik který proč kde",
    "tr Turkish": "ve bir bu için ile de da olarak veya mi mı ne nasıl nedir hangi neden kaç kadar",
    "id Indonesian": "yang dan di untuk dengan ini dari tidak ke pada saya cara bagaimana apa berapa mengapa",
    "vi Vietnamese": "và của là các có không được trong cho một để tôi làm sao gì nào bao nhiêu",
    "ru Russian": "и в не на что с по для это из или я как какой сколько почему где",
    "uk Ukrainian": "і в не на що з та для це до або я як який скільки чому де",
}
_WORDS = {language: frozenset(words.split()) for language, words in _LANGUAGES.items()}
# Scripts go by the first word of a letter's Unicode name.
_SCRIPTS = {
    "CJK": "zh Chinese", "HIRAGANA": "ja Japanese", "HANGUL": "ko Korean", "THAI": "th Thai", "ARABIC": "ar Arabic",
    "HEBREW": "he Hebrew", "GREEK": "el Greek", "DEVANAGARI": "hi Hindi",
}  # fmt: skip
_WORD = re.compile(r"[^\s!-@\[-`{-¿\u2000-\u206f\u3000-\u303f\uff00-\uff20]+")
_SAMPLES, _SAMPLE_CHARS = 4, 500
_MIN_COMMON_SHARE = 0.1
# Text in another script is often full of names and code in Latin letters.
_MIN_SCRIPT_SHARE = 0.15
_MIN_ABSENT_SHARE = 1 / 3


def likely_languages(question: str) -> set[str]:
    """The codes of the languages that suit the question best. There are none for bare keywords."""
    words = _WORD.findall(question.lower())
    if (script := _script_of("".join(words))) in _SCRIPTS:
        return {"zh", "ja"} if script == "CJK" else {_SCRIPTS[script].partition(" ")[0]}
    votes = +_votes(words)
    return {language.partition(" ")[0] for language, count in votes.items() if count == max(votes.values())}


def other_language(questions: Sequence[str], documents: Sequence[Document], watch: Watch) -> str | None:
    """The language of most of the documents, if none of them is in that of any of the questions."""
    languages = Counter(filter(None, map(_language_of, documents)))
    if not languages:
        return None
    for question in questions:
        names = set(names_in(question, nouns_have_capitals="de" in likely_languages(question)))
        words = [word.lower() for word in _WORD.findall(question) if word not in names]
        if not all(_is_foreign(words, *each) for each in languages):
            return None
        # The pages may have parts in the question's language, and a few words can look like any language.
        if len(absent(words, documents, watch, exactly=True)) < _MIN_ABSENT_SHARE * len(set(words)):
            return None
    (language, _), _ = languages.most_common(1)[0]
    return language.partition(" ")[2]


def _is_foreign(words: list[str], language: str, script: str) -> bool:
    own_script, votes = _script_of("".join(words)), _votes(words)
    if own_script != script:
        # Keywords in Latin letters are at home in any language, and Japanese can be written without kana.
        is_keywords = own_script == "LATIN" and not votes.total()
        return not is_keywords and (own_script, script) != ("CJK", "HIRAGANA")
    if language not in _WORDS:
        return False
    has_accents = language == "en English" and sum(not word.isascii() for word in words) > 1
    lead = max(votes.values()) - votes[language]
    return lead > 1 or (not votes[language] and (has_accents or (lead > 0 and not "".join(words).isascii())))


def _language_of(document: Document) -> tuple[str, str] | None:
    """A language and its script. Templates declare English whatever the text is, so the text decides."""
    text = document.text
    step = max(len(text) // _SAMPLES + 1, _SAMPLE_CHARS)
    sample = " ".join(visible(text[start : start + _SAMPLE_CHARS]) for start in range(0, len(text), step))
    words = _WORD.findall(sample.lower())
    script, declared = _script_of("".join(words)), (document.language or "en").partition("-")[0]
    [(language, votes)] = _votes(words).most_common(1)
    if (
        script == "LATIN"
        and declared == "en"
        and language != "en English"
        and votes < 2 * _MIN_COMMON_SHARE * len(words)
    ):
        votes = 0
    known = {each.partition(" ")[0]: each for each in (*_WORDS, *_SCRIPTS.values())}
    if declared not in known:
        return f'{declared} the language with the code "{declared}"', script
    if script in _SCRIPTS:
        return _SCRIPTS[script], script
    if votes > _MIN_COMMON_SHARE * len(words):
        return language, script
    return (known[declared], script) if document.language and words else None


def _votes(words: list[str]) -> Counter[str]:
    counts = Counter(words)
    return Counter({language: sum(counts[word] for word in own & counts.keys()) for language, own in _WORDS.items()})


def _script_of(letters: str) -> str:
    scripts: Counter[str] = Counter()
    for letter, count in Counter(letters).items():
        if letter.isalpha():
            scripts[unicodedata.name(letter, "LATIN").split()[0].replace("KATAKANA", "HIRAGANA")] += count
    others = [script for script, count in scripts.most_common() if count > max(1, _MIN_SCRIPT_SHARE * len(letters))]
    others = [script for script in others if script != "LATIN"]
    return "HIRAGANA" if "HIRAGANA" in others else others[0] if others else "LATIN"
