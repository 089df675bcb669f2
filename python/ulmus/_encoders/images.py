"""Images as their pixels, or as a pretrained network's embedding."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from .cache import Cache
from .defaults import PIXELS
from .encoder import Batch, Encoder, Plan
from .image_files import content_key, deep_top, open_image, quiet_pillow, shared_white
from .model_files import ModelFiles
from .networks import Network, load_network
from .transformers import image_transformer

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
    is_bgr: bool = False

    def __call__(self, image: Any) -> np.ndarray:
        """Channels x height x width."""
        box = None
        if self.crop_share:
            zoom = self.crop_share * min(image.width / self.width, image.height / self.height)
            x, y = (image.width - zoom * self.width) / 2, (image.height - zoom * self.height) / 2
            box = (max(x, 0), max(y, 0), image.width - max(x, 0), image.height - max(y, 0))
        values = np.asarray(image.resize((self.width, self.height), self.resample, box))
        standard = (values * self.scale - self.mean) / self.deviation
        channels = standard.transpose(2, 0, 1)
        return np.ascontiguousarray(channels[::-1] if self.is_bgr else channels, np.float32)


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
    # MobileViT states its order of channels, and takes them as they are.
    flips = stated.get("do_flip_channel_order", stated.get("do_flip_channels"))
    flips = None if files.is_released_form else flips
    normalizes = stated.get("do_normalize", flips is None)
    return Preprocessing(
        *sides,
        crop_share,
        stated.get("resample", BILINEAR),
        stated.get("rescale_factor", usual.scale) if stated.get("do_rescale", True) else 1,
        tuple(stated.get("image_mean", usual.mean)) if normalizes else (0,),
        tuple(stated.get("image_std", usual.deviation)) if normalizes else (1,),
        bool(flips),
    )


@dataclass
class _Steps:
    prepare: Preprocessing
    network: Callable[[np.ndarray], np.ndarray]
    batch_size: int

    def embed(self, paths: list[bytes], white: float) -> list[np.ndarray | str]:
        side = max(self.prepare.width, self.prepare.height)
        opened = (open_image(path, side, white) for path in paths)
        inputs = [image if isinstance(image, str) else self.prepare(image) for image in opened]
        readable = [values for values in inputs if not isinstance(values, str)]
        vectors: Iterator[np.ndarray] = iter(
            self.network(np.stack(readable)).astype(np.float32) if readable else []
        )
        return [values if isinstance(values, str) else next(vectors) for values in inputs]


class _ImageFiles(Encoder):
    is_text = False

    def _steps(self) -> AbstractContextManager[_Steps]:
        raise NotImplementedError

    @contextmanager
    def _batches(
        self, paths: list[bytes], white: float, positions: list[int]
    ) -> Iterator[list[Batch]]:
        with self._steps() as steps, quiet_pillow():
            size = steps.batch_size
            batches = [positions[k : k + size] for k in range(0, len(positions), size)]
            yield [(b, partial(steps.embed, [paths[k] for k in b], white)) for b in batches]

    def plan(self, cells: list[bytes], white: float | None, cache: Cache) -> Plan:
        keys = [content_key(path) for path in cells]
        if white is None:
            with quiet_pillow():
                pairs = zip(cells, keys, strict=True)
                tops = [
                    cache.number(key + b"top", partial(deep_top, p))
                    for p, key in pairs
                    if isinstance(key, bytes)
                ]
            white = shared_white(tops)
        scale = repr(float(white)).encode()
        keys = [key + scale if isinstance(key, bytes) else key for key in keys]
        return Plan(keys, partial(self._batches, cells, white), white)


class PixelEncoder(_ImageFiles):
    name = PIXELS
    fingerprint = "pixels-32x32"

    def _steps(self) -> AbstractContextManager[_Steps]:
        prepare = Preprocessing(32, 32, None, mean=(0,), deviation=(1,))
        return nullcontext(_Steps(prepare, lambda x: x.reshape(len(x), -1), 16))


def _features(network: Network, adds_patches: bool, pixels: np.ndarray) -> np.ndarray:
    outputs = network.run({next(iter(network.inputs)): pixels})
    values = next(outputs[n] for n in ["image_embeds", "pooler_output", *outputs] if n in outputs)
    if values.ndim == 3:  # A transformer's tokens, of which the first stands for the image.
        first = values[:, 0]
        return np.hstack([first, values[:, 1:].mean(axis=1)]) if adds_patches else first
    return values.mean(axis=(2, 3)) if values.ndim == 4 else values


class ImageEncoder(_ImageFiles):
    def __init__(self, files: ModelFiles) -> None:
        self.name, self.files = files.wanted.name, files
        self.prepare = _stated_preprocessing(files)
        if files.is_default:
            self.prepare = replace(self.prepare, crop_share=None)
        settings = asdict(self.prepare)
        if files.is_released_form:
            del settings["is_bgr"]
        self.fingerprint = files.fingerprint(settings)

    @contextmanager
    def _steps(self) -> Iterator[_Steps]:
        prepare = self.prepare
        build = partial(image_transformer, height=prepare.height, width=prepare.width)
        network = load_network(self.files, build)
        with network.running():
            if "input_ids" in network.inputs:
                raise self.files.refusal("lacks its tokenizer.json")
            # An ONNX graph may fix the sizes of its input.
            shape = next(iter(network.inputs.values()))
            if len(shape) == 4 and isinstance(shape[2], int) and isinstance(shape[3], int):
                prepare = replace(prepare, height=shape[2], width=shape[3])
            # One image has tokens enough to fill a core's cache.
            yield _Steps(prepare, partial(_features, network, self.files.is_default), 1)
