"""Turns a picture or a PDF's page into a PNG or JPEG of a size that a model can look at."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PIL import ExifTags, Image, ImageOps, ImageStat, UnidentifiedImageError

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.picture import Picture

MAX_SIDE = 1568
MAX_SOURCE_PIXELS = 60_000_000
# Decoding WebP or AVIF takes twelve bytes a pixel, and a worker has 700 MB.
MAX_COSTLY_PIXELS = 50_000_000
MAX_OUTPUT_BYTES = 750_000

# Pillow knows many more formats, and for some of them it runs other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "TIFF", "BMP", "ICO")
_JPEG_QUALITIES = (85, 70, 50, 30, 15)
_LIGHT = 200
_TOO_MANY_PIXELS = "This picture is too large: it has more than {:,} pixels. Try another source."
_CUT = "This picture is too large: the download was cut at INTERNET_SEARCH_FETCH_MAX_BYTES. Try another source."
_UNKNOWN = "This picture is damaged, or is not a PNG, JPEG, GIF, WebP, AVIF, TIFF, BMP or ICO file. Try another source."
_DAMAGED = "This picture is damaged and cannot be decoded. Try another source."


def decode_picture(source: Source, page: int) -> Picture:
    """`page` chooses among the pages of a TIFF file. Of an animation, the first frame is given."""
    with _opened(source) as image:
        warnings = _choose_frame(image, page)
        longest_side, is_photo = max(image.size), image.format in ("JPEG", "MPO")
        shown = _opaque(_upright(image, min(MAX_SIDE / longest_side, 1)))
    if longest_side > MAX_SIDE:
        warnings.append(f"The picture was scaled down from {longest_side:,} to {MAX_SIDE:,} pixels on its longer side.")
    return encoded(shown, tuple(warnings), is_photo=is_photo)


def page_count(source: Source) -> int:
    with _opened(source) as image:
        return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def grey_page(source: Source, page: int, scale_for: Callable[[int, int], float]) -> Image.Image:
    with _opened(source) as image:
        _choose_frame(image, page)
        return _opaque(_upright(image, scale_for(*image.size))).convert("L")


@contextmanager
def _opened(source: Source) -> Iterator[Image.Image]:
    if source.cut:
        raise UnsupportedContentError(_CUT)
    try:
        yield Image.open(io.BytesIO(source.body), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise UnsupportedContentError(_TOO_MANY_PIXELS.format(MAX_SOURCE_PIXELS)) from None
    except UnidentifiedImageError:
        raise UnsupportedContentError(_UNKNOWN) from None
    except (UnsupportedContentError, MemoryError):
        raise
    except Exception as error:
        # Pillow's decoders raise errors of many built-in classes on a damaged file.
        raise UnsupportedContentError(_DAMAGED) from error


def encoded(image: Image.Image, warnings: tuple[str, ...] = (), *, is_photo: bool = False) -> Picture:
    """PNG keeps text and lines sharp, so it is used for anything but a photograph, as long as it is small enough."""
    attempts = [("JPEG", {"quality": quality}) for quality in _JPEG_QUALITIES]
    for name, options in attempts if is_photo else [("PNG", {}), *attempts]:
        file = io.BytesIO()
        image.save(file, name, **options)
        if file.tell() <= MAX_OUTPUT_BYTES:
            break
    return Picture(file.getvalue(), f"image/{name.lower()}", image.width, image.height, warnings)


def _choose_frame(image: Image.Image, page: int) -> list[str]:
    if image.format == "MPO" or not getattr(image, "is_animated", False):
        return []
    if image.format != "TIFF":
        return ["The picture is an animation, and this is its first frame."]
    pages = getattr(image, "n_frames", 1)
    if not 1 <= page <= pages:
        raise UnsupportedContentError(f"This picture has {pages} pages, so there is no page {page}.")
    image.seek(page - 1)
    return [f"This is page {page} of {pages}. Add #page=N to the URL for another."]


def _upright(image: Image.Image, scale: float) -> Image.Image:
    limit = MAX_COSTLY_PIXELS if image.format in ("WEBP", "AVIF") else MAX_SOURCE_PIXELS
    if image.width * image.height > limit:
        raise UnsupportedContentError(_TOO_MANY_PIXELS.format(limit))
    size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    # A JPEG can be decoded at a fraction of its size, which saves most of the time and memory.
    image.draft(None, size)
    if image.format == "WEBP":
        image = _webp_frame(image)
    image.load()
    orientation = image.getexif().get(ExifTags.Base.Orientation, 1)
    if image.mode.startswith(("I", "F")):
        image = _eight_bit(image)
    mode = "RGBA" if image.has_transparency_data else "L" if image.mode in ("1", "L") else "RGB"
    image = image if image.mode == mode else image.convert(mode)
    image = image.resize(size, Image.Resampling.LANCZOS, reducing_gap=2)
    image.getexif()[ExifTags.Base.Orientation] = orientation
    ImageOps.exif_transpose(image, in_place=True)
    image.info = {}
    return image


def _webp_frame(image: Any) -> Image.Image:
    """Pillow's own `load` would hold a fourth copy of the pixels, and keep the decoder's two."""
    pixels = vars(image).pop("_decoder").get_next()[0]
    frame = Image.frombuffer(image.rawmode, image.size, pixels, "raw", image.rawmode, 0, 1)
    frame.info = image.info
    return frame


def _eight_bit(image: Image.Image) -> Image.Image:
    """Scales 16-bit and floating-point greys to 0-255. A plain conversion would make every value above 255 white."""
    image = image.convert("F")
    brightest = image.getextrema()[1]
    scale = 255 / brightest if isinstance(brightest, float) and brightest > 0 else 1
    return image.point(lambda value: value * scale).convert("L")


def _opaque(image: Image.Image) -> Image.Image:
    """Puts a transparent picture on white, or on dark grey if it is itself so light that it would vanish."""
    if image.mode != "RGBA":
        return image
    alpha = image.getchannel("A")
    visible = ImageStat.Stat(image.convert("L"), alpha)
    is_light = visible.count[0] and visible.extrema[0][0] > _LIGHT
    background = Image.new("RGB", image.size, "#333" if is_light else "white")
    background.paste(image, mask=alpha)
    return background
