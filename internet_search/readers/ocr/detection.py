"""Finding print in a picture by its texture, which takes a hundredth of the time that recognising it does."""

import numpy as np
from PIL import Image

_STRIPS = 6
_MIN_CONTRAST = 48
# A row of pixels through letters has more edges than one through bars, curves or a table's borders.
_MIN_EDGE_SHARE = 0.04
_MIN_LINE_PIXELS, _MAX_LINE_PIXELS = 4, 80
_STROKE_PIXELS = 4
_SAMPLE_SHARE = 0.1


def print_share(image: Image.Image) -> float:
    """The share of a grey picture, of about 100 pixels to the inch, that lines of print cover."""
    edges = _edges(image)
    in_lines = in_texture = 0
    strips = np.array_split(edges, min(_STRIPS, max(1, image.width // 100)), axis=1)
    for strip in strips:
        is_busy = strip.sum(axis=1) > _MIN_EDGE_SHARE * strip.shape[1]
        bounds = np.flatnonzero(np.diff(is_busy, prepend=False, append=False))
        heights = bounds[1::2] - bounds[::2]
        in_lines += int(heights[(heights >= _MIN_LINE_PIXELS) & (heights <= _MAX_LINE_PIXELS)].sum())
        in_texture += int(heights[heights > _MAX_LINE_PIXELS].sum())
    return in_lines / (len(strips) * image.height) if in_lines > in_texture / 2 else 0.0


def solid_share(image: Image.Image) -> float:
    """The share of a grey picture that differs from its background in patches, as bars and photographs do."""
    pixels = np.asarray(image, dtype=np.int16)
    ink, step = np.abs(pixels - np.median(pixels)) > _MIN_CONTRAST / 2, _STROKE_PIXELS
    solid = ink[step:, step:] & ink[:-step, step:] & ink[step:, :-step] & ink[:-step, :-step]
    return float(solid.sum() / pixels.size)


def densest_part(image: Image.Image) -> Image.Image:
    """The band across a page that has the most print."""
    height = max(round(_SAMPLE_SHARE * image.height), min(image.height, 300))
    totals = np.cumsum(np.concatenate([[0], _edges(image).sum(axis=1)]))
    top = int(np.argmax(totals[height:] - totals[:-height]))
    return image.crop((0, top, image.width, top + height))


def _edges(image: Image.Image) -> np.ndarray[tuple[int, ...], np.dtype[np.bool]]:
    pixels = np.asarray(image, dtype=np.int16)
    return np.asarray(np.abs(np.diff(pixels)) > _MIN_CONTRAST, dtype=np.bool)
