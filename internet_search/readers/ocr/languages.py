"""Choosing among Tesseract's languages. With the wrong one it drops accents, and with many at once it is slow."""

import re
from collections.abc import Collection

# By the names that Tesseract gives to scripts. The most used language of each comes first.
_BY_SCRIPT = {
    "Han": "chi_sim chi_tra jpn",
    "Japanese": "jpn chi_sim",
    "Katakana": "jpn",
    "Hiragana": "jpn",
    "Korean": "kor",
    "Hangul": "kor",
    "Cyrillic": "rus ukr bul srp bel mkd kaz",
    "Arabic": "ara fas urd",
    "Devanagari": "hin mar nep",
    "Greek": "ell grc",
    "Hebrew": "heb",
    "Thai": "tha",
    "Bengali": "ben",
    "Tamil": "tam",
    "Telugu": "tel",
    "Kannada": "kan",
    "Malayalam": "mal",
}
# Frequent words that the model of a neighbouring language also reads right.
_COMMON_WORDS = {
    "eng": "the of and to is that with for",
    "spa": "el los las del y una por con",
    "por": "do da dos das em uma com os ao",
    "fra": "le les des et est une dans pour du",
    "deu": "der die und das ist nicht mit von",
    "ita": "il di che della per non gli sono",
    "nld": "het een van niet zijn voor op",
    "pol": "nie jest oraz przez na do w z",
    "ces": "se je pro jsou nebo jako na v",
    "ron": "cu pentru este din care sau",
    "hun": "az hogy nem egy meg vagy",
    "tur": "ve bir bu ile olarak daha",
    "swe": "och att som av inte till",
    "dan": "og af til ikke det som",
    "nor": "og av til ikke det som",
    "fin": "ja on ei oli ovat kanssa",
    "ind": "yang dan dengan untuk dari ini",
    "vie": "trong cho khi theo nam ra",
    "rus": "и что это как от или",
    "ukr": "та що до як або це",
    "bul": "да се че са това като",
}
_WORD = re.compile(r"[^\W\d_]+")
_MIN_COMMON_WORDS = 3


def first_guess(installed: Collection[str]) -> str:
    return next((name for name in _COMMON_WORDS if name in installed), min(set(installed) - {"osd"}))


def for_script(script: str, installed: Collection[str]) -> str | None:
    names = [name for name in _BY_SCRIPT.get(script, "").split() if name in installed]
    # No short words tell the two ways of writing Chinese apart.
    return "+".join(names[: 2 if script == "Han" else 1]) or None


def of_other_scripts(installed: Collection[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, (for_script(script, installed) for script in _BY_SCRIPT))))


def for_text(text: str, installed: Collection[str], current: str) -> str:
    """The languages that a first reading of a page, made with `current`, turns out to be in."""
    words = _WORD.findall(text.lower())
    counts = {name: sum(map(set(common.split()).__contains__, words)) for name, common in _COMMON_WORDS.items()}
    best = max((name for name in counts if name in installed), key=counts.__getitem__, default=current)
    # English is mixed into every other language, whose model reads it well enough.
    lead = 4 if best == "eng" else 1
    is_clear = counts.get(best, 0) >= max(_MIN_COMMON_WORDS, lead * counts.get(current, 0) + 1, len(words) / 30)
    return best if is_clear else current
