"""What the image view returns. It is apart from the decoder, so that it can be imported without Pillow."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)
    # "image/png" or "image/jpeg".
    media_type: str
    width: int
    height: int
    warnings: tuple[str, ...] = ()
