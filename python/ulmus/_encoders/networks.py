"""A pretrained network that runs on the calling thread: through ONNX Runtime, or else PyTorch."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from .._extras import require
from .model_files import ModelFiles
from .transformers import Transformer


@dataclass
class Network:
    inputs: dict[str, list[Any]]  # Each one's shape, where the network states it.
    run: Callable[[dict[str, np.ndarray]], dict[str, np.ndarray]]
    # Runs happen inside this.
    running: Callable[[], AbstractContextManager[None]] = nullcontext


def _session(graph: Path | bytes, files: ModelFiles) -> Any:
    runtime = require("onnxruntime", files.wanted.extra)
    runtime.disable_telemetry_events()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return runtime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _built_network(files: ModelFiles, transformer: Transformer) -> Network:
    session = _session(transformer.graph, files)
    port, inputs_of = transformer.port, transformer.inputs_of

    def run(inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {"last_hidden_state": session.run(None, inputs_of(inputs[port]))[0]}

    return Network({port: []}, run)


def _onnx_network(files: ModelFiles) -> Network:
    session = _session(files.weights, files)
    types = {
        port.name: {"tensor(int32)": np.int32, "tensor(float16)": np.float16}.get(port.type)
        for port in session.get_inputs()
    }
    names = [output.name for output in session.get_outputs()]
    if not files.is_released_form and not (names := [name for name in names if name != "logits"]):
        raise files.refusal(
            "is a classifier, and gives no embedding; export it for feature extraction"
        )

    def run(inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        typed = {name: np.asarray(values, types[name]) for name, values in inputs.items()}
        return dict(zip(names, session.run(names, typed), strict=True))

    return Network({port.name: port.shape for port in session.get_inputs()}, run)


def _torch_network(files: ModelFiles) -> Network:
    torch, transformers = require("torch", "torch"), require("transformers", "torch")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model, loading = transformers.AutoModel.from_pretrained(
        files.folder,
        use_safetensors=True,
        trust_remote_code=False,
        local_files_only=True,
        output_loading_info=True,
    )
    model = (model.get_encoder() if model.config.is_encoder_decoder else model).float().eval()
    # A classifier's checkpoint may lack the pooler, which would then be random.
    unfit = {"pooler_output"} if any("pooler" in key for key in loading["missing_keys"]) else set()

    def run(inputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        with torch.inference_mode():
            outputs = model(**{name: torch.from_numpy(values) for name, values in inputs.items()})
        return {n: v.numpy() for n, v in outputs.items() if n not in unfit and torch.is_tensor(v)}

    @contextmanager
    def on_one_thread() -> Iterator[None]:
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            yield
        finally:
            torch.set_num_threads(threads)

    usual = ("pixel_values", "input_ids", "attention_mask")
    taken = inspect.signature(model.forward).parameters
    return Network({name: [] for name in usual if name in taken}, run, on_one_thread)


def load_network(files: ModelFiles, build: Callable[[ModelFiles], Transformer]) -> Network:
    if files.is_built_here:
        return _built_network(files, build(files))
    return _onnx_network(files) if files.weights.suffix == ".onnx" else _torch_network(files)
