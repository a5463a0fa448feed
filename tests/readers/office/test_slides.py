import itertools

import pptx
import pytest
from pptx.chart.data import BubbleChartData, CategoryChartData, XyChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.opc.package import Part
from pptx.opc.packuri import PackURI

from internet_search.readers.office.slides import Box, in_reading_order
from tests.readers.office.files import open_document, piers, read_file, saved

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def one_slide(layout=6):
    deck = pptx.Presentation()
    return deck, deck.slides.add_slide(deck.slide_layouts[layout])


def attach(owner, name, kind, xml):
    owner.relate_to(Part(PackURI(f"/ppt/{name}.xml"), "application/xml", owner.package, xml.encode()), kind)


def test_shapes_are_read_as_they_are_laid_out_and_a_hidden_slide_is_set_apart():
    main, full = read_file(saved(piers())), read_file(saved(piers()), "full")
    assert (
        main.text
        == "## Slide 1: Piers\n\nOpen\n\nSouth pier\n\nClosed\n\nNorth pier\n\n## Slide 3: Fees\n\n- 31 pounds"
    )
    assert ("hidden slides" in main.warnings[0], len(main.warnings), main.omits_text) == (True, 1, True)
    assert "## Slide 2: Fees (hidden)\n\n- 19 pounds" in full.text


def test_a_placeholder_has_its_layouts_place_and_a_group_is_ordered_too():
    deck, slide = one_slide(1)
    slide.placeholders[1].text = "Body"
    group = slide.shapes.add_group_shape()
    for text, left in [("Right", 3_000_000), ("Left", 500_000)]:
        group.shapes.add_textbox(left, 1_200_000, 2_000_000, 300_000).text = text
    hidden = slide.shapes.add_textbox(0, 0, 9, 9)
    hidden.text = "Unseen"
    hidden._element.nvSpPr.cNvPr.set("hidden", "1")
    assert read_file(saved(deck)).text == "## Slide 1\n\nLeft\n\nRight\n\n- Body"


def test_a_heading_stays_before_its_column_whatever_the_stored_order():
    boxes = {
        "A": Box(0, 0, 4, 1),
        "a": Box(0, 1, 4, 5),
        "B": Box(5, 0, 4, 1),
        "b": Box(5, 1, 4, 5),
        "z": Box(0, 7, 9, 1),
    }
    orders = {"".join(in_reading_order(stored)) for stored in itertools.permutations(boxes.items())}
    assert orders == {"AaBbz", "ABabz"}


def test_impress_slides_are_ordered_hidden_and_commented_too():
    def frame(text, top):
        place = f'svg:x="1cm" svg:y="{top}" svg:width="9cm" svg:height="1cm"'
        return f"<draw:frame {place}><draw:text-box><text:p>{text}</text:p></draw:text-box></draw:frame>"

    comment = "<office:annotation><dc:creator>Ola</dc:creator><text:p>Wrong</text:p></office:annotation>"
    body = open_document(
        "presentation",
        f'<draw:page draw:name="a">{frame("Low", "2in")}{frame("High", "30mm")}{comment}</draw:page>'
        f'<draw:page draw:style-name="Off">{frame("Old", "1cm")}</draw:page>',
        '<style:style style:name="Off"><style:drawing-page-properties presentation:visibility="hidden"/></style:style>',
    )
    assert read_file(body).text == "## Slide 1\n\nHigh\n\nLow"
    assert read_file(body, "full").text.endswith("## Slide 2 (hidden)\n\nOld\n\n# Comments\n\nSlide 1, Ola: Wrong")


@pytest.mark.parametrize(
    ("authors", "comment"),
    [
        ("commentAuthors", "<text>This figure is wrong.</text>"),
        ("authors", "<txBody><p><r><t>This figure </t></r><r><t>is wrong.</t></r></p></txBody>"),
    ],
)
def test_comments_are_in_the_full_view(authors, comment):
    deck, slide = one_slide()
    attach(deck.part, "people", f"{RELATIONSHIPS}/{authors}", '<all xmlns="urn:p"><one id="7" name="Ola"/></all>')
    attach(slide.part, "said", f"{RELATIONSHIPS}/comments", f'<all xmlns="urn:p"><cm authorId="7">{comment}</cm></all>')
    assert "has comments" in read_file(saved(deck)).warnings[0]
    assert read_file(saved(deck), "full").text.endswith("# Comments\n\nSlide 1, Ola: This figure is wrong.")


def chart_text(kind, data):
    deck, slide = one_slide()
    slide.shapes.add_chart(kind, 0, 0, 9, 9, data).chart.value_axis.axis_title.text_frame.text = "Metres"
    document = read_file(saved(deck), format="text")
    assert document.warnings == ()
    return document.text.removeprefix("Slide 1\n\nMetres\n\n")


def test_a_missing_value_does_not_move_the_others():
    data = CategoryChartData()
    data.categories = ["Ayr", "Oban", "Wick"]
    data.add_series("Depth", [1, None, 3.5])
    assert chart_text(XL_CHART_TYPE.LINE, data).split() == ["Depth", "Ayr", "1", "Oban", "Wick", "3.5"]


def test_scatter_and_bubble_charts_give_their_points():
    scatter, bubbles = XyChartData(), BubbleChartData()
    scatter.add_series("Ebb").add_data_point(0.7, 2.5)
    scatter.add_series("Flood").add_data_point(3, 4)
    bubbles.add_series("Ebb").add_data_point(1, 2, 9)
    assert chart_text(XL_CHART_TYPE.XY_SCATTER, scatter) == "Series\tX\tY\nEbb\t0.7\t2.5\nFlood\t3\t4"
    assert chart_text(XL_CHART_TYPE.BUBBLE, bubbles) == "Series\tX\tY\tSize\nEbb\t1\t2\t9"


def test_a_chart_of_a_newer_kind_is_given_at_the_end():
    deck, slide = one_slide()
    chart = (
        '<chartSpace xmlns="urn:cx"><chartData><data id="0"><strDim><lvl><pt idx="0">Ayr</pt></lvl></strDim>'
        '<numDim><lvl><pt idx="0">12</pt></lvl></numDim></data></chartData>'
        '<series><tx><v>Fee</v></tx><dataId val="0"/></series></chartSpace>'
    )
    attach(slide.part, "falls", f"{RELATIONSHIPS}/chartEx", chart)
    assert read_file(saved(deck)).text.endswith("# Other text\n\n|  | Fee |\n|---|---|\n| Ayr | 12 |")


def test_symbols_on_a_slide():
    deck, slide = one_slide()
    paragraph = slide.shapes.add_textbox(0, 0, 9, 9).text_frame.paragraphs[0]
    for text, font in [("50 ", "Arial"), ("m", "Symbol"), ("g", None)]:
        run = paragraph.add_run()
        run.text, run.font.name = text, font
    assert read_file(saved(deck)).text == "## Slide 1\n\n50 μg"
