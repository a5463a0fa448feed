"""Regions are named by DuckDuckGo's country-language codes; other engines want the ISO codes behind them."""

from typing import NamedTuple

NO_REGION = "wt-wt"

CODES = tuple(
    "ar-es at-de au-en be-fr be-nl bg-bg br-pt ca-en ca-fr ch-de ch-fr cl-es cn-zh co-es ct-ca cz-cs de-de dk-da ee-et "  # noqa: SIM905
    "es-ca es-es fi-fi fr-fr gr-el hk-tzh hr-hr hu-hu id-en ie-en il-en in-en is-is it-it jp-jp kr-kr lt-lt lv-lv "
    "mx-es my-en nl-nl no-no nz-en pe-es ph-en pk-en pl-pl pt-pt ro-ro ru-ru se-sv sg-en sk-sk sl-sl th-en tr-tr "
    "tw-tzh ua-uk uk-en us-en us-es vn-en xa-ar za-en "
    # In DuckDuckGo's help pages, though not in its menu.
    "ch-it id-id il-he my-ms ph-tl th-th ve-es vn-vi".split()
)

_ISO_COUNTRIES = {"uk": "GB", "xa": "SA", "sl": "SI", "ct": "ES"}
_ISO_LANGUAGES = {"jp": "ja", "kr": "ko", "no": "nb", "tzh": "zh"}
_ALIASES = {
    "br-br": "br-pt",
    "cn-cn": "cn-zh",
    "gb-en": "uk-en",
    "en-uk": "uk-en",
    "jp-ja": "jp-jp",
    "kr-ko": "kr-kr",
    "tw-zh": "tw-tzh",
    "hk-zh": "hk-tzh",
    "zh-hans": "cn-zh",
    "zh-hans-cn": "cn-zh",
    "zh-hant": "tw-tzh",
    "zh-hant-tw": "tw-tzh",
    "zh-hant-hk": "hk-tzh",
}


class Locale(NamedTuple):
    language: str
    country: str

    @property
    def tag(self) -> str:
        return f"{self.language}-{self.country}"


def locale_of(region: str) -> Locale | None:
    if region == NO_REGION:
        return None
    country, language = region.split("-")
    return Locale(_ISO_LANGUAGES.get(language, language), _ISO_COUNTRIES.get(country, country.upper()))


def region_named(name: str) -> str | None:
    """The region for a code or a locale tag. A code wins where both readings exist, as for `es-ca`."""
    name = name.strip().lower().replace("_", "-")
    if name == NO_REGION or name in CODES:
        return name
    by_tag = {locale.tag.lower(): code for code in CODES if (locale := locale_of(code))}
    return _ALIASES.get(name) or by_tag.get(name)


def accept_language(region: str, text: str = "") -> str:
    """Engines guess the results' language from this header, so text that is not plain English gets no preference."""
    if locale := locale_of(region):
        return f"{locale.tag},{locale.language};q=0.9"
    return "en-US,en;q=0.9" if text.isascii() else "*"
