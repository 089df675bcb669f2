"""Image files as upright RGB pictures, through Pillow."""

import hashlib
import os
import stat
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from .._extras import first_line, require

MAX_PIXELS = 120_000_000
MAX_BYTES = 1 << 30
MIN_WHITE = 235
ORIENTATION_TAG = 0x0112
# Pillow knows others, of which one starts another program.
FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "BMP", "GIF", "HEIF"]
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


@cache
def _pillow() -> Any:
    require("pillow_heif", "images").register_heif_opener()
    return require("PIL.Image", "images")


@contextmanager
def _opened(path: bytes) -> Iterator[Any]:
    """As a stream: given a name, Pillow maps a TIFF into memory, and scrambles a turned one."""
    with (
        Path(os.fsdecode(path)).open("rb") as file,
        _pillow().open(file, formats=FORMATS) as image,
    ):
        yield image


def _is_deep(image: Any) -> bool:
    """Whether it is grey of over 8 bits, which Pillow would clip."""
    return image.mode[0] in "IF"


def _levels(image: Any) -> np.ndarray:
    return np.nan_to_num(np.asarray(image, np.float32))


@contextmanager
def quiet_pillow() -> Iterator[None]:
    """It warns of odd metadata and size."""
    _pillow()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")
        yield


def deep_top(path: bytes) -> float:
    """The greatest level of a deep image; NaN for any other."""
    with suppress(Exception), _opened(path) as image:  # open_image() says why it failed.
        if _is_deep(image) and image.width * image.height <= MAX_PIXELS:
            return float(_levels(image).max())
    return np.nan


def shared_white(tops: list[float]) -> float:
    """The least usual range that holds all deep images; 0 if there are none."""
    if not (deep := [top for top in tops if not np.isnan(top)]):
        return 0
    return next((white for white in (1, 255, 4095, 65535) if max(deep) <= white), max(deep))


def _upright(image: Any) -> Any:
    """Pillow's own function also writes the metadata again, and fails on any that is odd."""
    image.load()  # This turns a TIFF.
    turns = _pillow().Transpose
    by_orientation = {
        2: turns.FLIP_LEFT_RIGHT,
        3: turns.ROTATE_180,
        4: turns.FLIP_TOP_BOTTOM,
        5: turns.TRANSPOSE,
        6: turns.ROTATE_270,
        7: turns.TRANSVERSE,
        8: turns.ROTATE_90,
    }
    turn = by_orientation.get(image.getexif().get(ORIENTATION_TAG))
    return image if turn is None else image.transpose(turn)


def _on_white(image: Any) -> Any:
    """White shapes on a clear ground would vanish, so they are drawn in black."""
    pillow = _pillow()
    ground = pillow.new("RGBA", image.size, "white")
    flat = pillow.alpha_composite(ground, image)
    if min(low for low, _ in flat.getextrema()) < MIN_WHITE:
        return flat
    ink = pillow.new("RGBA", image.size, "black")
    is_clear = image.getextrema()[3][0] < 255
    return pillow.composite(ink, ground, image.getchannel("A")) if is_clear else flat


def _as_rgb(image: Any, white: float) -> Any:
    if _is_deep(image):
        values = _levels(image)
        own = next((t for t in (1, 255, 65535) if values.max() <= t), values.max())
        white = white or (65535 if image.mode.startswith("I;16") else own)
        levels = (values.clip(0, white) * (255 / white)).round().astype(np.uint8)
        image = _pillow().fromarray(levels)
    if image.has_transparency_data:
        image = _on_white(image.convert("RGBA"))
    return image.convert("RGB")


def open_image(path: bytes, side: int, white: float = 0) -> Any:
    """The picture, or the reason why there is none. A JPEG may shrink towards `side` at once."""
    pillow = _pillow()
    try:
        with _opened(path) as image:
            if image.width * image.height > MAX_PIXELS:
                return TOO_LARGE
            image.draft(None, (2 * side, 2 * side))
            return _as_rgb(_upright(image), white)
    except pillow.DecompressionBombError:
        return TOO_LARGE
    except pillow.UnidentifiedImageError:
        return "it is not an image that can be read"
    except Exception as error:  # Each decoder has its own exceptions.
        return f"the image is damaged ({first_line(error)})"
