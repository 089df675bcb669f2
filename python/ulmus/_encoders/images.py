"""Images as their pixels, or as a pretrained network's embedding."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .._extras import RefusalError, require
from .encoder import Batch, Encoder
from .image_files import content_key, open_image, shared_white
from .model_files import ModelFiles
from .networks import Network, load_network

PIXELS = "pixels"
IMAGES_PER_BATCH = 4
BILINEAR, BICUBIC = 2, 3  # As Pillow and the hub's files number them.


@dataclass(frozen=True)
class Preprocessing:
    """The defaults are those of most networks for ImageNet."""

    width: int = 224
    height: int = 224
    # The part of the shorter side that is kept, around the centre. None stretches the whole.
    crop_share: float | None = 0.875
    resample: int = BILINEAR
    scale: float = 1 / 255
    mean: tuple[float, ...] = (0.485, 0.456, 0.406)
    deviation: tuple[float, ...] = (0.229, 0.224, 0.225)

    def __call__(self, image: Any) -> np.ndarray:
        """Channels x height x width."""
        box = None
        if self.crop_share:
            zoom = self.crop_share * min(image.width / self.width, image.height / self.height)
            x, y = (image.width - zoom * self.width) / 2, (image.height - zoom * self.height) / 2
            box = (max(x, 0), max(y, 0), image.width - max(x, 0), image.height - max(y, 0))
        values = np.asarray(image.resize((self.width, self.height), self.resample, box))
        standard = (values * self.scale - self.mean) / self.deviation
        return np.ascontiguousarray(standard.transpose(2, 0, 1), np.float32)


def _sides(size: Any) -> tuple[int, int]:
    if isinstance(size, int):
        return size, size
    return (size["width"], size["height"]) if "width" in size else _sides(size["shortest_edge"])


def _stated_preprocessing(files: ModelFiles) -> Preprocessing:
    usual = Preprocessing()
    if stated := files.settings("config.json").get("pretrained_cfg"):  # timm states it here.
        return Preprocessing(
            stated["input_size"][2],
            stated["input_size"][1],
            stated.get("crop_pct", usual.crop_share),
            BICUBIC if stated.get("interpolation") == "bicubic" else BILINEAR,
            mean=tuple(stated["mean"]),
            deviation=tuple(stated["std"]),
        )
    if not (stated := files.settings("preprocessor_config.json")):
        return usual
    sides = _sides(stated.get("size", 224))
    crop_share = stated.get("crop_pct")
    if stated.get("do_center_crop") and "crop_size" in stated:
        cropped = _sides(stated["crop_size"])
        crop_share, sides = min(cropped) / min(sides), cropped
    normalizes = stated.get("do_normalize", True)
    return Preprocessing(
        *sides,
        crop_share,
        stated.get("resample", BILINEAR),
        stated.get("rescale_factor", usual.scale) if stated.get("do_rescale", True) else 1,
        tuple(stated.get("image_mean", usual.mean)) if normalizes else (0,),
        tuple(stated.get("image_std", usual.deviation)) if normalizes else (1,),
    )


def _embed(
    paths: list[bytes],
    white: float,
    prepare: Preprocessing,
    network: Callable[[np.ndarray], np.ndarray],
) -> list[np.ndarray | str]:
    opened = (open_image(path, max(prepare.width, prepare.height), white) for path in paths)
    inputs = [image if isinstance(image, str) else prepare(image) for image in opened]
    readable = [values for values in inputs if not isinstance(values, str)]
    vectors: Iterator[np.ndarray] = iter(
        network(np.stack(readable)).astype(np.float32) if readable else []
    )
    return [values if isinstance(values, str) else next(vectors) for values in inputs]


@contextmanager
def _quiet_pillow() -> Iterator[None]:
    """It warns of odd metadata and size."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")
        yield


class _ImageFiles(Encoder):
    is_text = False

    def white_of(self, cells: list[bytes]) -> float:
        with _quiet_pillow():
            return shared_white(cells)

    def key(self, cell: bytes, white: float) -> bytes | str:
        key = content_key(cell)
        return key + repr(white).encode() if white and isinstance(key, bytes) else key

    @contextmanager
    def _batches_of(self, cells: dict[int, bytes], size: int, *steps: Any) -> Iterator[list[Batch]]:
        require("PIL.Image", "images")
        positions = list(cells)
        batches = [positions[k : k + size] for k in range(0, len(positions), size)]
        with _quiet_pillow():
            yield [(batch, partial(_embed, [cells[k] for k in batch], *steps)) for batch in batches]


class PixelEncoder(_ImageFiles):
    name = PIXELS
    fingerprint = "pixels-32x32"

    def batches(self, cells: dict[int, bytes], white: float) -> Any:
        prepare = Preprocessing(32, 32, None, mean=(0,), deviation=(1,))
        return self._batches_of(cells, 16, white, prepare, lambda x: x.reshape(len(x), -1))


def _features(network: Network, pixels: np.ndarray) -> np.ndarray:
    outputs = network.run({next(iter(network.inputs)): pixels})
    values = next(outputs[n] for n in ["image_embeds", "pooler_output", *outputs] if n in outputs)
    if values.ndim == 3:  # A transformer's tokens, of which the first stands for the image.
        return values[:, 0]
    return values.mean(axis=(2, 3)) if values.ndim == 4 else values


class ImageEncoder(_ImageFiles):
    def __init__(self, files: ModelFiles) -> None:
        self.name, self.files = files.name, files
        self.prepare = _stated_preprocessing(files)
        self.fingerprint = files.fingerprint(asdict(self.prepare))

    @contextmanager
    def batches(self, cells: dict[int, bytes], white: float) -> Iterator[list[Batch]]:
        with load_network(self.files, "images") as network:
            if "input_ids" in network.inputs:
                raise RefusalError(f"the encoder {self.name!r} lacks its tokenizer.json")
            prepare, size = self.prepare, IMAGES_PER_BATCH
            # An ONNX graph may fix the sizes of its input.
            if len(shape := next(iter(network.inputs.values()))) == 4:
                size = 1 if isinstance(shape[0], int) else size
                if isinstance(shape[2], int) and isinstance(shape[3], int):
                    prepare = replace(prepare, height=shape[2], width=shape[3])
            with self._batches_of(
                cells, size, white, prepare, partial(_features, network)
            ) as batches:
                yield batches
