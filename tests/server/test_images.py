"""The image view, through the SDK's client."""

import base64
import io
import json

import pytest
from PIL import Image

from tests.standins.web import Answer

pytestmark = pytest.mark.anyio


def picture(size, format, **options):
    saved = io.BytesIO()
    Image.effect_noise(size, 40).convert("RGB").save(saved, format, **options)
    return Answer(saved.getvalue(), content_type="application/octet-stream")


def two_scanned_pages():
    return picture((600, 800), "PDF", save_all=True, append_images=[Image.new("RGB", (800, 400), "red")])


@pytest.mark.parametrize(
    ("make", "fragment", "size"),
    [
        (lambda: picture((120, 80), "PNG"), "", (120, 80)),
        (lambda: picture((4000, 3000), "JPEG"), "", (1568, 1176)),
        (two_scanned_pages, "#page=2", (1568, 784)),
    ],
)
async def test_a_picture_or_a_scanned_page_arrives_as_an_image_block(make, fragment, size, connect, site, settings):
    settings |= {"mcp_max_result_bytes": 5000, "fetch_timeout": 100}
    url = site.serve("/file", make()) + fragment
    async with connect() as client:
        as_text = await client.call_tool("fetch_page", {"url": url})
        result = await client.call_tool("fetch_page", {"url": url, "view": "image"})
    assert 'view="image"' in as_text.structured_content["error"]
    details, block = result.content
    with Image.open(io.BytesIO(base64.b64decode(block.data, validate=True))) as image:
        assert (block.type, block.mime_type, image.size) == ("image", Image.MIME[image.format], size)
    assert result.structured_content is None
    assert json.loads(details.text).keys() == as_text.structured_content.keys()
