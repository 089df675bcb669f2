"""A model's files from the Hugging Face hub, which is asked once."""

import contextlib
import hashlib
import os
import re
from pathlib import Path

from .._extras import RefusalError, first_line, require, say
from .cache import cache_folder
from .model_files import ModelFiles, Wanted, choose_weights, external_weights, in_folder

SETTINGS = r"(\d_\w+/)?(\w*config\w*|modules|tokenizer)\.json"
SECONDS_TO_ANSWER = 20


def short_name(name: str) -> str:
    """Without the commit that pins it."""
    return re.sub(r"@[0-9a-f]{40}", "", name)


def _download(repository: str, revision: str | None, wanted: Wanted) -> Path:
    """Returns the snapshot's folder."""
    hub = require("huggingface_hub", wanted.extra)
    found = hub.model_info(repository, revision=revision, timeout=SECONDS_TO_ANSWER)
    listed = [file.rfilename for file in found.siblings]

    def fetch(file: str) -> Path:
        """A branch goes by its name, so that the hub's cache can resolve it offline."""
        path = Path(hub.hf_hub_download(repository, file, revision=revision))
        return path.parents[file.count("/")]

    folders = [fetch(file) for file in listed if re.fullmatch(SETTINGS, file)]
    weights = choose_weights(folders[0] if folders else None, listed, wanted)
    if not isinstance(hub.try_to_load_from_cache(repository, weights, revision=revision), str):
        address = hub.hf_hub_url(repository, weights, revision=revision)
        size = hub.get_hf_file_metadata(address, timeout=SECONDS_TO_ANSWER).size
        say(
            f"Downloading the encoder {short_name(wanted.name)} ({size / 1e6:,.0f} MB) from the "
            "model hub. None of your data is sent."
        )
    folder = fetch(weights)
    for path in external_weights(folder / weights, wanted.extra):
        fetch(path.relative_to(folder).as_posix())
    return folder


def from_hub(place: str, wanted: Wanted) -> ModelFiles:
    """`place` is OWNER/MODEL, or OWNER/MODEL@REVISION. A note in our cache says which snapshot is
    complete."""
    hub = require("huggingface_hub", wanted.extra)
    hub_cache = require("huggingface_hub.constants", wanted.extra).HF_HUB_CACHE
    repository, _, revision = place.partition("@")
    key = f"{hub_cache} {wanted.name}{'' if wanted.is_released_form else ' int8'}"
    note = cache_folder() / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.path"
    with contextlib.suppress(OSError, RefusalError):
        return in_folder(Path(os.fsdecode(note.read_bytes())), wanted)
    try:
        folder = _download(repository, revision or None, wanted)
    except RefusalError:
        raise
    except Exception as error:  # The network, the hub's client or the disk may fail.
        cached = hub.try_to_load_from_cache(repository, "config.json", revision=revision or None)
        with contextlib.suppress(RefusalError):
            if isinstance(cached, str):
                return in_folder(Path(cached).parent, wanted)
        raise RefusalError(
            f"the encoder {short_name(wanted.name)!r} is no folder, and cannot be fetched from the "
            f"model hub ({first_line(error)})"
        ) from error
    with contextlib.suppress(OSError):
        note.parent.mkdir(0o700, parents=True, exist_ok=True)
        note.write_bytes(os.fsencode(folder))
    return in_folder(folder, wanted)
