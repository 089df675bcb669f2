"""Labels support messages from one example of each kind, on a pretrained model's embeddings.

The messages and their labels were written by a language model for this example. It needs
`pip install onnxruntime tokenizers huggingface_hub`, and downloads all-MiniLM-L6-v2 (Apache 2.0).
"""

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

import ulmus

MODEL = "Xenova/all-MiniLM-L6-v2"
MESSAGES = {
    "billing": [
        "I was charged twice this month",
        "Please send me a copy of my invoice",
        "Why did my bill go up?",
        "I would like a refund for the last payment",
        "My credit card was declined",
        "There is a fee on my statement that I do not recognise",
        "Can I pay yearly instead of monthly?",
        "The tax on the receipt looks wrong",
    ],
    "delivery": [
        "My parcel has not arrived",
        "Where is my package now?",
        "The courier left the box in the rain",
        "Can you ship to another address?",
        "The tracking number shows no movement",
        "How long does delivery to Norway take?",
        "The shipment went to my neighbour",
        "I missed the driver, can they deliver again?",
    ],
    "login": [
        "I forgot my password",
        "I cannot sign in to my account",
        "The reset link has expired",
        "My two-factor code is not accepted",
        "It says that my account is locked",
        "How do I change my username?",
        "The app logs me out every minute",
        "I never got the verification email",
    ],
}


def embed(texts: list[str]) -> np.ndarray:
    """The mean of each text's token vectors, at unit length."""
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json"))
    tokenizer.no_padding()
    network = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model.onnx"))
    vectors = []
    for text in texts:
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        vectors.append(network.run(None, inputs)[0][0].mean(axis=0))
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def main() -> None:
    texts = [text for group in MESSAGES.values() for text in group]
    labels = [
        kind if i == 0 else None for kind, group in MESSAGES.items() for i in range(len(group))
    ]
    model = ulmus.SemiSupervisedELMClassifier().fit(embed(texts), labels)
    for text, kind, shares in zip(
        texts, model.transduction_, model.label_distributions_, strict=True
    ):
        print(f"{kind:<9} {shares.max():.2f}  {text}")


if __name__ == "__main__":
    main()
