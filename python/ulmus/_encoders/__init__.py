"""Pretrained encoders of texts and images. They run here, and no text or image is sent anywhere."""

from .._extras import are_installed, failing_as
from .encoder import Encoder
from .images import PIXELS, ImageEncoder, PixelEncoder
from .model_files import find_model
from .text import TextEncoder

DEFAULT_FOR_TEXT = "Xenova/all-MiniLM-L6-v2"


def open_encoder(is_text: bool, name: str) -> Encoder | None:
    """None if no `name` is given, and the libraries for the default are not installed."""
    if not name:
        needed = ("huggingface_hub", "onnxruntime", "tokenizers") if is_text else ("PIL",)
        if not are_installed(*needed):
            return None
        name = DEFAULT_FOR_TEXT if is_text else PIXELS
    if name == PIXELS:
        return PixelEncoder()
    with failing_as(f"cannot open the encoder {name!r}"):
        files = find_model(name, "text" if is_text else "images")
        return TextEncoder(files) if files.has("tokenizer.json") else ImageEncoder(files)
