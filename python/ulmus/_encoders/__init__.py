"""Pretrained encoders of texts and images. They run here, and no text or image is sent anywhere."""

import re
from collections.abc import Sequence
from pathlib import Path

from .._extras import RefusalError, are_installed, failing_as
from . import defaults
from .encoder import Encoder
from .hub import from_hub, short_name
from .images import ImageEncoder, PixelEncoder
from .model_files import FINGERPRINT_PREFIX, ModelFiles, Wanted, in_folder
from .text import TextEncoder

TEXT_LIBRARIES = (
    "huggingface_hub",
    "onnx",
    "onnxruntime",
    "py3langid",
    "safetensors",
    "tokenizers",
)


def _find_model(name: str, extra: str, is_released_form: bool) -> ModelFiles:
    """`name` is a folder or OWNER/MODEL, with :FILE.onnx after it to choose other weights."""
    place, chosen = name.rsplit(":", 1) if re.search(r":.+\.onnx$", name) else (name, "")
    if (folder := Path(place).expanduser()).is_dir():
        whole = f"{folder.resolve()}:{chosen}" if chosen else str(folder.resolve())
        return in_folder(folder, Wanted(whole, extra, chosen, is_released_form))
    if folder.is_file():
        raise RefusalError(f"the encoder {name!r} is a file; name its folder, or FOLDER:FILE.onnx")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*(@\w[\w./-]*)?", place):
        raise RefusalError(
            f"the encoder {name!r} is neither a folder nor a name on the model hub, OWNER/MODEL"
        )
    return from_hub(place, Wanted(name, extra, chosen, is_released_form))


def open_encoder(is_text: bool, name: str, fingerprint: str = "") -> Encoder:
    """`fingerprint` is that of the encoder that a saved model had."""
    if name == defaults.PIXELS:
        return PixelEncoder()
    is_released_form = bool(fingerprint) and not fingerprint.startswith(FINGERPRINT_PREFIX)
    with failing_as(f"cannot open the encoder {short_name(name)!r}"):
        files = _find_model(name, "text" if is_text else "images", is_released_form)
        return TextEncoder(files) if files.has("tokenizer.json") else ImageEncoder(files)


def default_encoder(is_text: bool, cells: Sequence[bytes]) -> tuple[str, str] | None:
    """The name of the one that suits these cells, and why. None if its libraries are missing."""
    if is_text:
        return defaults.for_texts(cells) if are_installed(*TEXT_LIBRARIES) else None
    return defaults.for_images(cells) if are_installed("PIL", "pillow_heif") else None
