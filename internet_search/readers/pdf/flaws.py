"""What may be wrong with the text of a page. Each is a warning that names the first such page."""

from enum import StrEnum

_FIRST = 'The first is on page {number}. To see it, use view="image" with #page={number} at the end of the URL.'


class Flaw(StrEnum):
    UNREADABLE = (
        "Some pages of this PDF are only images, or are damaged, and were left out. The first is page {number}. "
        'To see it, use view="image" with #page={number} at the end of the URL.'
    )
    MOSTLY_PICTURE = f"Some pages of this PDF are pictures with almost no text, so words may be missing. {_FIRST}"
    RECOGNISED = f"Some text in this PDF was recognised from pictures (OCR), and may have errors or gaps. {_FIRST}"
    UNKNOWN_CHARACTERS = (
        "Some fonts in this PDF do not say which characters they draw, so some of its text may be wrong or missing. "
        f"{_FIRST}"
    )
    UNCLEAR_TABLE = (
        f"Some tables in this PDF have unclear columns, so their rows are plain lines that skip empty cells. {_FIRST}"
    )
    CROWDED = f"Some pages of this PDF have too many lines for their tables to be found. {_FIRST}"
    DIVIDED_ROW = f"Some table rows in this PDF may be the rest of a row on the page before. {_FIRST}"
    TALL_FORMULA = f"Some matrices or formulas of several storeys in this PDF are given only roughly. {_FIRST}"
