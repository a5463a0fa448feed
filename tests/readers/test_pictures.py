import io
import random

import pytest
from PIL import Image

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers import images
from internet_search.readers.reader import needs_worker, read, read_picture, useful_bytes

RED = (200, 0, 0)


def file_of(image, name="PNG", **options):
    file = io.BytesIO()
    image.save(file, name, **options)
    return file.getvalue()


def picture_of(body, page=1, **fields):
    return read_picture(Source("https://quay.example/p", body, "application/octet-stream", **fields), page=page)


def opened(picture):
    image = Image.open(io.BytesIO(picture.data))
    assert (image.size, image.get_format_mimetype()) == ((picture.width, picture.height), picture.media_type)
    return image.convert("RGB")


@pytest.mark.parametrize("name", ["PNG", "JPEG", "GIF", "WEBP", "AVIF", "TIFF", "BMP", "ICO"])
def test_each_format_becomes_a_png_or_a_jpeg(name):
    body = file_of(Image.new("RGB", (32, 32), RED), name)
    picture = picture_of(body)
    assert picture.media_type == ("image/jpeg" if name == "JPEG" else "image/png")
    assert opened(picture).getpixel((16, 16)) == pytest.approx(RED, abs=6)
    assert (picture.width, picture.warnings) == (32, ())
    assert useful_bytes("", body, "image") is None
    assert needs_worker("", body)


def test_a_large_photograph_is_turned_upright_and_scaled_down():
    image, exif = Image.new("RGB", (4000, 2000), "white"), Image.Exif()
    image.paste(RED, (0, 0, 2000, 2000))
    exif[0x112] = 6
    picture = picture_of(file_of(image, "JPEG", exif=exif))
    assert (picture.width, picture.height) == (784, 1568)
    assert opened(picture).getpixel((700, 100)) == pytest.approx(RED, abs=6)
    assert not Image.open(io.BytesIO(picture.data)).getexif()
    assert "scaled down from 4,000" in picture.warnings[0]


@pytest.mark.parametrize(("ink", "background"), [((0, 0, 0), (255, 255, 255)), ((255, 255, 255), (51, 51, 51))])
@pytest.mark.parametrize("name", ["PNG", "GIF"])
def test_a_transparent_picture_gets_a_background_on_which_it_shows(ink, background, name):
    image = Image.new("RGBA", (4, 4), (*ink, 0))
    image.putpixel((0, 0), (*ink, 255))
    shown = opened(picture_of(file_of(image, name)))
    assert (shown.getpixel((0, 0)), shown.getpixel((3, 3))) == (ink, background)


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_webp_keeps_its_colours_and_is_turned_upright(mode):
    exif = Image.Exif()
    exif[0x0112] = 6
    shown = opened(picture_of(file_of(Image.new(mode, (8, 4), RED), "WEBP", lossless=True, exif=exif)))
    assert (shown.size, shown.getpixel((0, 0))) == ((4, 8), RED)


def test_sixteen_bit_greys_stay_apart():
    image = Image.new("I;16", (2, 1), 4000)
    image.putpixel((0, 0), 1000)
    shown = opened(picture_of(file_of(image)))
    assert (shown.getpixel((0, 0))[0], shown.getpixel((1, 0))[0]) == pytest.approx((64, 255), abs=1)


def test_a_picture_that_is_too_large_as_png_becomes_a_jpeg():
    noise = Image.frombytes("RGB", (600, 600), random.Random(1).randbytes(600 * 600 * 3))
    picture = picture_of(file_of(noise))
    assert picture.media_type == "image/jpeg"
    assert len(picture.data) <= images.MAX_OUTPUT_BYTES


def test_frames_and_pages():
    first, second = Image.new("RGB", (4, 4), "white"), Image.new("RGB", (4, 4), RED)
    gif, tiff, pdf = (file_of(first, name, save_all=True, append_images=[second]) for name in ("GIF", "TIFF", "PDF"))
    assert "first frame" in picture_of(gif).warnings[0]
    assert opened(picture_of(tiff, page=2)).getpixel((0, 0)) == RED
    assert opened(picture_of(pdf, page=2)).getpixel((800, 800)) == pytest.approx(RED, abs=6)
    assert picture_of(pdf).width == images.MAX_SIDE
    for body in (tiff, pdf):
        with pytest.raises(UnsupportedContentError, match="no page 3"):
            picture_of(body, page=3)


@pytest.mark.parametrize("side", [8000, 40_000])
def test_too_many_pixels_are_refused_from_the_header_alone(side):
    body = bytearray(file_of(Image.new("L", (1, 1)), "BMP"))
    body[18:26] = side.to_bytes(4, "little") * 2
    with pytest.raises(UnsupportedContentError, match="more than 60,000,000 pixels"):
        picture_of(bytes(body))


@pytest.mark.parametrize(
    ("body", "named"),
    [(b"<html><p>Hello", "a web page"), (b"<svg/>", "an SVG drawing"), (b"a,b", "a document"), (b"OggS\0", "neither")],
)
def test_anything_else_is_refused_by_its_first_bytes(body, named):
    with pytest.raises(UnsupportedContentError, match=named):
        useful_bytes("", body, "image")
    with pytest.raises(UnsupportedContentError, match=named):
        picture_of(body)


def test_the_other_views_point_to_the_image_view():
    body = file_of(Image.new("L", (1, 1)))
    with pytest.raises(UnsupportedContentError, match='view="image"'):
        useful_bytes("image/png", body, "main")
    with pytest.raises(UnsupportedContentError, match='view="image"'):
        read(Source("https://quay.example/p", body), view="raw", format="text")


def test_a_cut_or_damaged_picture_is_named_as_such():
    body = file_of(Image.linear_gradient("L"))
    with pytest.raises(UnsupportedContentError, match="FETCH_MAX_BYTES"):
        picture_of(body[:100], cut=True)
    for length in (10, 100):
        with pytest.raises(UnsupportedContentError, match="damaged"):
            picture_of(body[:length])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", ["PNG", "JPEG", "GIF", "WEBP", "TIFF"])
def test_mangled_pictures_raise_only_our_errors(name):
    chance, original, refused = random.Random(name), file_of(Image.radial_gradient("L").resize((16, 16)), name), 0
    for _ in range(60):
        body = bytearray(original)
        body[chance.randrange(len(body))] = chance.randrange(256)
        try:
            opened(picture_of(bytes(body)))
        except UnsupportedContentError:
            refused += 1
    assert refused < 60
