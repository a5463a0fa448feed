"""Finding which columns a heading stands over, in a table without a grid."""

from internet_search.readers.pdf.rules import Rule
from internet_search.readers.pdf.tables.table import Piece, Row


def with_spanning_headings(rows: list[Row], rules: list[Rule]) -> list[Row]:
    first, second, *others = *_tiers(rows[0]), *rows[1:]
    return [_widened_to_centre(_widened_to_rules(first, second, rules), second), second, *others]


def _tiers(headings: Row) -> list[Row]:
    """The first row as two, if a heading in it spans columns that have labels further down in the same row."""
    spans = [piece for piece in headings if piece.first < piece.last]
    if not spans:
        return [headings]
    foot = min(span.line.baseline - span.line.size / 2 for span in spans)
    headed = {piece.first for piece in headings if piece.line.baseline > foot and piece.first == piece.last}
    labels = [piece for piece in headings if piece.line.baseline < foot and piece.first not in {0, *headed}]
    if len({piece.first for piece in labels}) < 2:
        return [headings]
    return [[piece for piece in headings if piece not in labels], labels]


def _widened_to_rules(headings: Row, below: Row, rules: list[Rule]) -> Row:
    """A short rule under a heading shows which columns it stands over."""
    widened = []
    for piece in headings:
        line, columns = piece.line, [piece.first, piece.last]
        for rule in (rule for rule in rules if below[0].line.baseline < rule.at < line.baseline):
            if [other for other in headings if rule.covers(other.line.left)] == [piece]:
                columns += [other.first for other in below if rule.covers((other.line.left + other.line.right) / 2)]
        widened.append(Piece(line, min(columns), max(columns)))
    return widened


def _widened_to_centre(headings: Row, below: Row) -> Row:
    """A heading that is centred over several columns stands over all of them, also where its text does not reach."""
    labels = {piece.first: piece.line for piece in below if piece.first}
    widened: Row = []
    for at, piece in enumerate(headings):
        taken = {column for other in widened + headings[at + 1 :] for column in range(other.first, other.last + 1)}
        free, (line, first, last) = labels.keys() - taken, piece
        while first < last and {first - 1, last + 1} <= free:
            if abs(labels[first - 1].left + labels[last + 1].right - line.left - line.right) > 3 * line.size:
                break
            first, last = first - 1, last + 1
        widened.append(Piece(line, first, last))
    return widened
