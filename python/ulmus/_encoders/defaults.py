"""The default encoders, and which of them suits some texts or images."""

import hashlib
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np

from .._extras import require
from .cache import Cache
from .image_files import open_image

ENGLISH = "intfloat/e5-small-v2@ffb93f3bd4047442299a41ebb6fa998a38507c52"
MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
PHOTOS = "facebook/dinov2-small@ed25f3a31f01632728cabb09d1542f84ab7b0056"
PIXELS = "pixels"

E5_PROMPT = "query: "


@dataclass(frozen=True)
class Reading:
    """What a text encoder's files do not state."""

    prompt: str = ""
    # Whether a text that is longer than the network's limit is read in windows, or else cut.
    has_windows: bool = False


# By the weights' SHA-256, so that a copy of a default in a folder is the same encoder.
READINGS = {
    "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1": Reading(E5_PROMPT, True),
    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b": Reading("", True),
}

N_JUDGED_TEXTS = 200
JUDGED_BYTES = 400
# A short text is often a little likelier in some other language than in its own.
MIN_FOREIGN_LOG_ODDS = 10
MAX_FOREIGN_SHARE = 0.1

N_JUDGED_IMAGES = 32
JUDGED_SIDE = 256
MIN_TWO_TONE_SHARE = 0.8


def _sample(cells: Sequence[bytes], count: int) -> list[bytes]:
    return [cells[k] for k in np.random.default_rng(0).permutation(len(cells))[:count]]


def _foreign_share(texts: list[bytes]) -> float:
    rank = require("py3langid", "text").rank
    likelihoods = [dict(rank(text.decode(errors="ignore"))) for text in texts]
    n_foreign = sum(max(by.values()) - by["en"] > MIN_FOREIGN_LOG_ODDS for by in likelihoods)
    return n_foreign / max(len(texts), 1)


def for_texts(cells: Sequence[bytes]) -> tuple[str, str]:
    """The share is cached, as its model takes longer to load than a cached run."""
    texts = [cell[:JUDGED_BYTES] for cell in _sample(cells, N_JUDGED_TEXTS)]
    key = hashlib.sha256(b"\0".join(texts)).digest()
    with closing(Cache("language", [])) as cache:
        if (share := cache.get(key)) is None:
            cache.add(key, share := np.array([_foreign_share(texts)], np.float32))
    if share[0] > MAX_FOREIGN_SHARE:
        return MULTILINGUAL, "the default for other languages than English"
    return ENGLISH, "the default for English"


def _two_tone_share(levels: np.ndarray) -> float:
    """The share of their variance that the best cut into dark and light explains (Otsu 1979)."""
    centred = np.sort(levels - levels.mean(), axis=None)
    n, n_dark = len(centred), np.arange(1, len(centred))
    between = np.cumsum(centred)[:-1] ** 2 * n / (n_dark * (n - n_dark))
    return between.max() / np.sum(centred**2) if centred.any() else 1


def for_images(cells: Sequence[bytes]) -> tuple[str, str]:
    """Digits and scans are ink on paper: two tones, with little between them."""
    opened = (open_image(path, JUDGED_SIDE) for path in _sample(cells, N_JUDGED_IMAGES))
    shares = [
        _two_tone_share(np.asarray(image.convert("L"), float))
        for image in opened
        if not isinstance(image, str)
    ]
    if not shares or np.median(shares) > MIN_TWO_TONE_SHARE:
        return PIXELS, "they look like digits or scans"
    return PHOTOS, "the default for photos"
