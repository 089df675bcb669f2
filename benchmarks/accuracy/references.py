"""The transformers that Ulmus builds, beside their reference libraries in float32."""

import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from sklearn.metrics.pairwise import paired_cosine_distances

from ulmus._encoders import open_encoder
from ulmus._encoders.images import ImageEncoder
from ulmus._encoders.text import TextEncoder

from ..report import frame_markdown

MODELS = {
    "BERT: e5-small-v2": "intfloat/e5-small-v2",
    "BERT: paraphrase-multilingual-MiniLM-L12-v2": (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    ),
    "XLM-R: xlm-roberta-base": "FacebookAI/xlm-roberta-base",
    "DINOv2: dinov2-small": "facebook/dinov2-small",
    "ViT: vit-base-patch16-224": "google/vit-base-patch16-224",
}
N_CELLS = 20
# Any fingerprint of format 2 asks for float32.
PRECISIONS = {"float32": "0" * 32, "int8": ""}


def _of_texts(encoder: TextEncoder, texts: list[str]) -> np.ndarray:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(encoder.name).encode(texts, prompt=encoder.settings.prompt)


def _of_images(encoder: ImageEncoder, paths: list[str]) -> np.ndarray:
    """From the same pixels."""
    import torch
    from transformers import AutoModel

    pixels = np.stack([encoder.prepare(Image.open(path)) for path in paths])
    with torch.inference_mode():
        tokens = AutoModel.from_pretrained(encoder.name)(torch.from_numpy(pixels))[0].numpy()
    parts = [tokens[:, 0], tokens[:, 1:].mean(axis=1)]
    return np.hstack(parts if encoder.files.is_default else parts[:1])


def run(folder: Path) -> str:
    texts = pd.read_csv(folder / "texts/banking77.csv.gz", nrows=N_CELLS)["text"].tolist()
    results: dict[str, dict[str, float]] = {precision: {} for precision in PRECISIONS}
    with tempfile.TemporaryDirectory() as unpacked, zipfile.ZipFile(folder / "trash.zip") as zipped:
        names = [name for name in zipped.namelist() if name.endswith(".jpg")]
        paths = [zipped.extract(name, unpacked) for name in names[:: len(names) // N_CELLS]]
        for title, name in MODELS.items():
            for precision, fingerprint in PRECISIONS.items():
                encoder = open_encoder(True, name, fingerprint)
                if isinstance(encoder, TextEncoder):
                    cells, reference = texts, _of_texts(encoder, texts)
                else:
                    assert isinstance(encoder, ImageEncoder)
                    cells, reference = paths, _of_images(encoder, paths)
                values = encoder.encode([cell.encode() for cell in cells], 2, lambda _: None).values
                results[precision][title] = 1 - paired_cosine_distances(values, reference).max()
    return frame_markdown(pd.DataFrame(results).rename_axis("Model"), 4)
