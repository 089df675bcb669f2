"""Image files as upright RGB pictures, through Pillow."""

import hashlib
import os
import stat
from pathlib import Path
from typing import Any

import numpy as np

from .._extras import first_line, require

MAX_PIXELS = 120_000_000
MAX_BYTES = 1 << 30
# Pillow knows others, of which one starts another program.
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF"]
TOO_LARGE = f"the image has more than {MAX_PIXELS // 10**6} megapixels"


def content_key(path: bytes) -> bytes | str:
    """A hash of the file, or the reason why it cannot be read."""
    try:
        file = Path(os.fsdecode(path))
        status = file.stat()
        if not stat.S_ISREG(status.st_mode):
            return "it is not a file"
        if status.st_size > MAX_BYTES:
            return "the file is larger than 1 GiB"
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").digest()
    except (OSError, ValueError) as error:
        return f"cannot open it: {getattr(error, 'strerror', error)}"


def _as_rgb(image: Any) -> Any:
    pillow = require("PIL.Image", "images")
    if image.mode[0] in "IF":  # Pillow would clip deep grey to 8 bits.
        values = np.nan_to_num(np.asarray(image, np.float32))
        top = next((t for t in (1, 255, 65535) if values.max() <= t), values.max())
        top = 65535 if image.mode.startswith("I;16") else top
        image = pillow.fromarray((values.clip(0) * (255 / top)).round().astype(np.uint8))
    if image.has_transparency_data:
        image = pillow.alpha_composite(
            pillow.new("RGBA", image.size, "white"), image.convert("RGBA")
        )
    return image.convert("RGB")


def open_image(path: bytes, side: int) -> Any:
    """The picture, or the reason why there is none. A JPEG may shrink towards `side` at once."""
    pillow = require("PIL.Image", "images")
    upright = require("PIL.ImageOps", "images").exif_transpose
    try:
        with pillow.open(os.fsdecode(path), formats=FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                return TOO_LARGE
            image.draft(None, (2 * side, 2 * side))
            return _as_rgb(upright(image))
    except pillow.DecompressionBombError:
        return TOO_LARGE
    except pillow.UnidentifiedImageError:
        return "it is not an image that can be read"
    except Exception as error:  # Each decoder has its own exceptions.
        return f"the image is damaged ({first_line(error)})"
