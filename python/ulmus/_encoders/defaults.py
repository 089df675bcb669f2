"""The default encoders, and which of them suits some texts or images."""

import hashlib
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from .._extras import require
from .cache import Cache
from .image_files import open_image, quiet_pillow

ENGLISH = "intfloat/e5-small-v2@ffb93f3bd4047442299a41ebb6fa998a38507c52"
MULTILINGUAL = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
PHOTOS = "facebook/dinov2-small@ed25f3a31f01632728cabb09d1542f84ab7b0056"
PIXELS = "pixels"

# The weights' SHA-256, by which a copy of a default in a folder is the same encoder.
ENGLISH_DIGEST = "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1"
DIGESTS = (
    ENGLISH_DIGEST,
    "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
)

N_JUDGED_TEXTS = 200
JUDGED_BYTES = 400
# A short text is often a little likelier in some other language than in its own.
MIN_FOREIGN_LOG_ODDS = 10
MAX_FOREIGN_SHARE = 0.05

N_JUDGED_IMAGES = 32
JUDGED_SIDE = 256
MIN_TWO_TONE_SHARE = 0.8
MIN_ONE_HUE_SHARE = 0.995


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
        share = cache.number(key, lambda: _foreign_share(texts))
    if share > MAX_FOREIGN_SHARE:
        return MULTILINGUAL, "the default for other languages than English"
    if share > 0:
        return ENGLISH, f"the default for English, though about {share:.1%} seem not to be"
    return ENGLISH, "the default for English"


def _two_tone_share(levels: np.ndarray) -> float:
    """The share of their variance that the best cut into dark and light explains (Otsu 1979)."""
    if np.ptp(levels) == 0:
        return 1
    centred = np.sort(levels - levels.mean())
    n, n_dark = len(centred), np.arange(1, len(centred))
    between = np.cumsum(centred)[:-1] ** 2 * n / (n_dark * (n - n_dark))
    return between.max() / np.sum(centred**2)


def _is_ink_on_paper(images: list[np.ndarray]) -> bool:
    """Each has two tones with little between them, and all their colours lie along one line."""
    if np.median([_two_tone_share(pixels.mean(axis=1)) for pixels in images]) < MIN_TWO_TONE_SHARE:
        return False
    variances = np.linalg.eigvalsh(sum(np.cov(pixels.T, bias=True) for pixels in images))
    return variances[-1] >= MIN_ONE_HUE_SHARE * variances.sum()


def for_images(cells: Sequence[bytes]) -> tuple[str, str]:
    """Pixels do better on digits, and far worse on photos."""
    images = []
    with quiet_pillow():
        for path in _sample(cells, N_JUDGED_IMAGES):
            if not isinstance(image := open_image(path, JUDGED_SIDE), str):
                pixels = np.asarray(image).reshape(-1, 3)
                images.append(pixels[:: len(pixels) // JUDGED_SIDE**2 + 1].astype(float))
    if not images or _is_ink_on_paper(images):
        return PIXELS, "they look like digits or scans"
    return PHOTOS, "the default for photos"
