"""The graphs that are built from safetensors, against the plain equations on random models."""

import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from safetensors.numpy import save_file
from scipy.special import erf, softmax

from ulmus._encoders import open_encoder

WIDTH, HEADS, DEPTH, PATCH, SIDE = 32, 4, 2, 4, 12
FLOAT32, INT8 = "0" * 32, ""  # A fingerprint of format 2 asks for float32.


class Plain:
    """Draws each weight when an equation first needs it."""

    def __init__(self):
        self.weights, self.random = {}, np.random.default_rng(0)

    def weight(self, name, *shape, mean=0.0):
        drawn = self.random.normal(mean, 0.2, shape).astype(np.float32)
        return self.weights.setdefault(name, drawn)

    def dense(self, x, name, width=WIDTH):
        weight = self.weight(f"{name}.weight", width, x.shape[1])
        return x @ weight.T + self.weight(f"{name}.bias", width)

    def norm(self, x, name):
        z = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-6)
        return z * self.weight(f"{name}.weight", WIDTH, mean=1) + self.weight(f"{name}.bias", WIDTH)

    def attention(self, x, name, output):
        parts = [np.hsplit(self.dense(x, f"{name}.{p}"), HEADS) for p in ("query", "key", "value")]
        scale = np.sqrt(HEADS / WIDTH)
        heads = [softmax(scale * q @ k.T, axis=1) @ v for q, k, v in zip(*parts, strict=True)]
        return self.dense(np.hstack(heads), output)

    def feed(self, x, up, down):
        wide = self.dense(x, up, 2 * WIDTH)
        return self.dense(wide * (1 + erf(wide / np.sqrt(2))) / 2, down)

    def text(self, ids, first_position):
        words, positions, segments = (
            self.weight(f"embeddings.{table}_embeddings.weight", 10, WIDTH)
            for table in ("word", "position", "token_type")
        )
        x = words[ids] + positions[first_position:][: len(ids)] + segments[0]
        x = self.norm(x, "embeddings.LayerNorm")
        for at in (f"encoder.layer.{k}" for k in range(DEPTH)):
            x = x + self.attention(x, f"{at}.attention.self", f"{at}.attention.output.dense")
            x = self.norm(x, f"{at}.attention.output.LayerNorm")
            x = x + self.feed(x, f"{at}.intermediate.dense", f"{at}.output.dense")
            x = self.norm(x, f"{at}.output.LayerNorm")
        return x.mean(axis=0)

    def image(self, pixels, is_dino):
        n, at = SIDE // PATCH, "embeddings.patch_embeddings.projection"
        patches = pixels.reshape(n, PATCH, n, PATCH, 3).transpose(0, 2, 4, 1, 3).reshape(n * n, -1)
        x = patches @ self.weight(f"{at}.weight", WIDTH, 3, PATCH, PATCH).reshape(WIDTH, -1).T
        first = self.weight("embeddings.cls_token", 1, 1, WIDTH)[0]
        x = np.vstack([first, x + self.weight(f"{at}.bias", WIDTH)])
        x = x + self.weight("embeddings.position_embeddings", 1, len(x), WIDTH)[0]
        names = ["layernorm_before", "layernorm_after", "intermediate.dense", "output.dense"]
        names = ["norm1", "norm2", "mlp.fc1", "mlp.fc2"] if is_dino else names
        for at in (f"encoder.layer.{k}" for k in range(DEPTH)):
            before, after, up, down = (f"{at}.{name}" for name in names)
            scales = [f"{at}.layer_scale{k}.lambda1" for k in (1, 2)]
            gains = [self.weight(name, WIDTH, mean=0.5) if is_dino else 1 for name in scales]
            ports = f"{at}.attention.attention", f"{at}.attention.output.dense"
            x = x + gains[0] * self.attention(self.norm(x, before), *ports)
            x = x + gains[1] * self.feed(self.norm(x, after), up, down)
        return self.norm(x, "layernorm")[0]

    def save(self, model_type, prefix, **files):
        Path("e").mkdir()
        save_file({prefix + name: v for name, v in self.weights.items()}, "e/model.safetensors")
        files["config"] = {
            "model_type": model_type,
            "hidden_size": WIDTH,
            "num_attention_heads": HEADS,
            "num_hidden_layers": DEPTH,
            "layer_norm_eps": 1e-6,
            "max_position_embeddings": 10,
            "patch_size": PATCH,
        }
        for name, settings in files.items():
            Path(f"e/{name}.json").write_text(json.dumps(settings))


def encode(cells, fingerprint):
    encoder = open_encoder(True, "e", fingerprint)
    return encoder.encode([cell.encode() for cell in cells], 2, lambda _: None).values


def check(cells, expected):
    np.testing.assert_allclose(encode(cells, FLOAT32), expected, atol=1e-4)
    together = encode(cells, INT8)
    assert 1e-4 < np.linalg.norm(together - expected) / np.linalg.norm(expected) < 0.05
    Path("cache/embeddings.sqlite").unlink()
    np.testing.assert_array_equal(together, [encode([cell], INT8)[0] for cell in cells])


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(
    ("kind", "prefix", "first"), [("bert", "", 0), ("xlm-roberta", "roberta.", 2)]
)
def test_a_text_transformer_follows_its_equations_in_any_batch(kind, prefix, first):
    plain = Plain()
    texts = [plain.random.integers(10, size=length) for length in (1, 5, 5, 5, 12)]
    expected = [plain.text(ids[: 10 - first], first) for ids in texts]
    words = {"type": "WordLevel", "vocab": {str(k): k for k in range(10)}, "unk_token": "0"}
    tokenizer = {"version": "1.0", "added_tokens": [], "pre_tokenizer": {"type": "Whitespace"}}
    plain.save(kind, prefix, tokenizer=tokenizer | {"model": words})
    check([" ".join(map(str, ids)) for ids in texts], expected)


@pytest.mark.usefixtures("run")
@pytest.mark.parametrize(("kind", "prefix"), [("vit", "vit."), ("dinov2", "")])
def test_an_image_transformer_follows_its_equations(kind, prefix):
    plain = Plain()
    images = plain.random.integers(256, size=(3, SIDE, SIDE, 3), dtype=np.uint8)
    for k, pixels in enumerate(images):
        Image.fromarray(pixels).save(f"{k}.png")
    expected = [plain.image(pixels / 255, kind == "dinov2") for pixels in images]
    plain.save(kind, prefix, preprocessor_config={"size": SIDE, "do_normalize": False})
    check([f"{k}.png" for k in range(3)], expected)
