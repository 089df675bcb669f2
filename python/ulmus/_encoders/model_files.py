"""An encoder's files, in a folder that the user names or in the model hub's cache."""

import contextlib
import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._extras import RefusalError, are_installed, first_line, require, say
from .cache import cache_folder

# These are in order of preference. None is a pickle, which could run code.
WEIGHTS = ("onnx/model.onnx", "model.onnx", "model.safetensors")
SETTINGS = r"(\d_\w+/)?(\w*config\w*|modules|tokenizer)\.json"


@dataclass
class ModelFiles:
    name: str
    folder: Path
    weights: Path

    def has(self, file: str) -> bool:
        return (self.folder / file).is_file()

    def settings(self, file: str) -> Any:
        """Empty if there is no such file."""
        return json.loads((self.folder / file).read_bytes()) if self.has(file) else {}

    def fingerprint(self, settings: Any) -> str:
        """A hash of the weights, and of all else that the embeddings depend on."""
        whole = hashlib.sha256(json.dumps(settings, sort_keys=True).encode())
        # Large ONNX weights lie beside their graph.
        for path in sorted(self.weights.parent.iterdir()):
            if path.name.startswith(self.weights.name):
                with path.open("rb") as file:
                    whole.update(hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest()[:32]


def _weights_among(files: Collection[str], chosen: str, name: str) -> str:
    for weights in [chosen] if chosen else WEIGHTS:
        if weights in files:
            return weights
    raise RefusalError(f"the encoder {name!r} has no {chosen or ' or '.join(WEIGHTS)}")


def _in_folder(folder: Path, chosen: str, name: str) -> ModelFiles:
    present = [file for file in (chosen, *WEIGHTS) if (folder / file).is_file()]
    return ModelFiles(name, folder, folder / _weights_among(present, chosen, name))


def _download(hub: Any, repository: str, chosen: str, name: str) -> Path:
    """Returns the snapshot's folder."""
    listed = hub.list_repo_files(repository)
    weights = _weights_among(listed, chosen, name)
    if weights.endswith(".safetensors") and not are_installed("torch", "transformers"):
        raise RefusalError(f"the encoder {name!r} needs PyTorch; run pip install 'ulmus[torch]'")
    if not isinstance(hub.try_to_load_from_cache(repository, weights), str):
        say(f"Downloading the encoder {name} from the model hub. None of your data is sent.")
    wanted = [file for file in listed if re.fullmatch(SETTINGS, file) or file.startswith(weights)]
    # The weights come last, so that a snapshot that has them is complete.
    for file in sorted(wanted, key=weights.__eq__):
        path = Path(hub.hf_hub_download(repository, file))
    return path.parents[weights.count("/")]


def _from_hub(repository: str, chosen: str, name: str, extra: str) -> ModelFiles:
    """The hub is asked once. A note in our cache then says which snapshot is complete."""
    hub = require("huggingface_hub", extra)
    hub_cache = require("huggingface_hub.constants", extra).HF_HUB_CACHE
    note = (
        cache_folder() / f"{hashlib.sha256(f'{hub_cache} {name}'.encode()).hexdigest()[:32]}.path"
    )
    with contextlib.suppress(OSError, RefusalError):
        return _in_folder(Path(note.read_text()), chosen, name)
    try:
        folder = _download(hub, repository, chosen, name)
    except RefusalError:
        raise
    except Exception as error:  # The network, the hub's client or the disk may fail.
        cached = hub.try_to_load_from_cache(repository, "config.json")
        with contextlib.suppress(RefusalError):
            if isinstance(cached, str):
                return _in_folder(Path(cached).parent, chosen, name)
        raise RefusalError(
            f"the encoder {name!r} is no folder, and cannot be fetched from the model hub "
            f"({first_line(error)})"
        ) from error
    with contextlib.suppress(OSError):
        note.parent.mkdir(0o700, parents=True, exist_ok=True)
        note.write_text(str(folder))
    return _in_folder(folder, chosen, name)


def find_model(name: str, extra: str) -> ModelFiles:
    """`name` is a folder or OWNER/MODEL, with :FILE.onnx after it to choose other weights."""
    place, chosen = name.rsplit(":", 1) if re.search(r":.+\.onnx$", name) else (name, "")
    if (folder := Path(place).expanduser()).is_dir():
        whole = f"{folder.resolve()}:{chosen}" if chosen else str(folder.resolve())
        return _in_folder(folder, chosen, whole)
    if folder.is_file():
        raise RefusalError(f"the encoder {name!r} is a file; name its folder, or FOLDER:FILE.onnx")
    if not re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", place):
        raise RefusalError(
            f"the encoder {name!r} is neither a folder nor a name on the model hub, OWNER/MODEL"
        )
    return _from_hub(place, chosen, name, extra)
