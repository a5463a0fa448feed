import pytest

from internet_search.readers.headings import MAX_HEADINGS, MAX_TITLE_CHARS, heading_anchors, markdown_headings


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("# One\n\ntext\n\n### Three ###", [(1, "One", 0), (3, "Three", 13)]),
        ("One\n===\n\nTwo\n---\n", [(1, "One", 0), (2, "Two", 9)]),
        ("# One\r\n\r\n## Two {#two}\r\n", [(1, "One", 0), (2, "Two", 9)]),
        ("# One\r\r## Two\r", [(1, "One", 0), (2, "Two", 7)]),
        ("## [The **bold** `a_b`](https://example.org/x_(y)) \\*", [(2, "The bold a_b *", 0)]),
        ("## snake_case_name and C#", [(2, "snake_case_name and C#", 0)]),
        ("---\ntitle: x\n---\n# One", [(1, "One", 17)]),
        ("````\n```\n# code\n````\n# One", [(1, "One", 21)]),
        ("- ~~~\n  # code\n  ~~~\n\n```\n# never closed", []),
        ("#hashtag\n\n#\n\n    # indented code\n\n---", []),
    ],
)
def test_headings(text, expected):
    assert list(markdown_headings(text)) == expected


def test_titles_and_their_number_are_bounded():
    assert len(markdown_headings("# " + "long " * 20_000)[0].title) <= MAX_TITLE_CHARS
    assert len(markdown_headings("# a\n" * (MAX_HEADINGS + 1))) == MAX_HEADINGS


def test_anchors_have_githubs_names_and_reach_to_the_end_of_their_section():
    text = "# What's new?\n\n## `a_b` & C++\n\n### Use\n\n## Use {#again}\n\n# <a name='old'></a>हिन्दी Café"
    sections = {name: text[start:end] for name, start, end in heading_anchors(text, markdown_headings(text))}
    assert list(sections) == ["whats-new", "a_b--c", "use", "use-1", "again", "हिन्दी-café", "old"]
    assert sections["a_b--c"] == "## `a_b` & C++\n\n### Use\n\n"
    assert sections["use-1"] == sections["again"] == "## Use {#again}\n\n"
    assert sections["whats-new"] + sections["old"] == text
