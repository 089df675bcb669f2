"""An encoder's files in a folder: which weights to run, their settings, and their fingerprint."""

import hashlib
import json
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any

from .._extras import RefusalError, are_installed, installing, require
from .cache import Cache
from .defaults import DIGESTS

# None of these is a pickle, which could run code.
SAFETENSORS = "model.safetensors"
GRAPHS = ("onnx/model.onnx", "model.onnx")
# The transformers that are built here, and the only settings of theirs that are.
MODEL_TYPES = ("bert", "roberta", "xlm-roberta", "vit", "dinov2")
USUAL_CONFIG = {
    "hidden_act": "gelu",
    "is_decoder": False,
    "position_embedding_type": "absolute",
    "qkv_bias": True,
    "use_swiglu_ffn": False,
}
# A fingerprint without this is of format 2, whose models must go on getting the same embeddings.
FINGERPRINT_PREFIX = "3-"


@dataclass(frozen=True)
class Wanted:
    name: str
    extra: str  # The one that installs its libraries.
    chosen: str = ""  # The weights' file, if the name states it.
    # Whether to embed as for format 2: in float32, by its choice of weights, length and prompt.
    is_released_form: bool = False


def _settings(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.is_file() else {}


def _is_built_here(config: dict[str, Any]) -> bool:
    return config.get("model_type") in MODEL_TYPES and all(
        config.get(key) in (usual, None) for key, usual in USUAL_CONFIG.items()
    )


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def external_weights(weights: Path, extra: str) -> list[Path]:
    """The files in which an ONNX graph keeps its large tensors."""
    if weights.suffix != ".onnx":
        return []
    graph = require("onnx", extra).load(weights, load_external_data=False).graph
    entries = (entry for tensor in graph.initializer for entry in tensor.external_data)
    return sorted({weights.parent / entry.value for entry in entries if entry.key == "location"})


@dataclass
class ModelFiles:
    wanted: Wanted
    folder: Path
    weights: Path

    @property
    def is_released_form(self) -> bool:
        return self.wanted.is_released_form

    @property
    def is_built_here(self) -> bool:
        return self.weights.name == SAFETENSORS and _is_built_here(self.settings("config.json"))

    @cached_property
    def weights_digest(self) -> bytes:
        return _digest(self.weights)

    @property
    def is_default(self) -> bool:
        """A default reads the whole of a text or an image, where other encoders cut it."""
        return not self.is_released_form and self.weights_digest.hex() in DIGESTS

    def has(self, file: str) -> bool:
        return (self.folder / file).is_file()

    def settings(self, file: str) -> Any:
        """Empty if there is no such file."""
        return _settings(self.folder / file)

    def refusal(self, cause: str) -> RefusalError:
        return RefusalError(f"the encoder {self.wanted.name!r} {cause}")

    def _external_weights(self) -> list[Path]:
        """Most graphs have none. That is cached, as it takes longer to see than a cached run."""
        find = cache(partial(external_weights, self.weights, self.wanted.extra))
        with closing(Cache("external weights", [])) as counts:
            return find() if counts.number(self.weights_digest, lambda: len(find())) else []

    def fingerprint(self, settings: Any) -> str:
        """A hash of the weights, and of all else that the embeddings depend on."""
        if self.is_released_form:
            prefix, others = "", sorted(self.weights.parent.glob(f"{self.weights.name}?*"))
        else:
            prefix, others = FINGERPRINT_PREFIX, self._external_weights()
        parts = [json.dumps(settings, sort_keys=True).encode(), self.weights_digest]
        return prefix + hashlib.sha256(b"".join([*parts, *map(_digest, others)])).hexdigest()[:32]


def choose_weights(folder: Path | None, present: Collection[str], wanted: Wanted) -> str:
    """`folder` has the model's settings, if it has any."""
    is_built_here = folder is not None and _is_built_here(_settings(folder / "config.json"))
    order = [*GRAPHS, SAFETENSORS]
    if wanted.chosen:
        order = [wanted.chosen]
    elif is_built_here and not wanted.is_released_form:
        order = [SAFETENSORS, *GRAPHS]
    weights = next((file for file in order if file in present), None)
    if weights is None:
        raise RefusalError(f"the encoder {wanted.name!r} has no {' or '.join(order)}")
    if weights == SAFETENSORS and not is_built_here and not are_installed("torch", "transformers"):
        raise RefusalError(f"the encoder {wanted.name!r} needs PyTorch; {installing('torch')}")
    return weights


def in_folder(folder: Path, wanted: Wanted) -> ModelFiles:
    present = [file for file in (wanted.chosen, SAFETENSORS, *GRAPHS) if (folder / file).is_file()]
    return ModelFiles(wanted, folder, folder / choose_weights(folder, present, wanted))
