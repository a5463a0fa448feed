"""What the image view returns. It has its own module, so that importing it does not load Pillow."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Picture:
    data: bytes = field(repr=False)
    # "image/png" or "image/jpeg".
    media_type: str
    width: int
    height: int
    warnings: tuple[str, ...] = ()
