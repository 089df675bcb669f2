"""What one would otherwise do with a few labelled texts or photos."""

import tempfile
from importlib.util import find_spec

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from ulmus._encoders import open_encoder

HAS_SETFIT = find_spec("setfit") is not None
SETFIT_STEPS = 300


def embeddings(cells: list[str], encoder: str) -> np.ndarray:
    """The encoder's embeddings, scaled to length 1."""
    opened = open_encoder(True, encoder)
    assert opened is not None
    values = opened.encode([cell.encode() for cell in cells], 2, lambda _share: None).values
    return values / np.linalg.norm(values, axis=1, keepdims=True)


def tf_idf(texts: list[str]) -> np.ndarray:
    vectorizer = TfidfVectorizer(
        analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True, min_df=2
    )
    return vectorizer.fit_transform(texts)


def logistic(x: np.ndarray, given: np.ndarray) -> np.ndarray:
    """Rows of length 1 need a far weaker penalty than the default."""
    known = given >= 0
    return LogisticRegression(C=100, max_iter=500).fit(x[known], given[known]).predict(x)


def setfit(texts: list[str], given: np.ndarray) -> np.ndarray:
    """Fine-tunes the PyTorch original of the default encoder, on 20 pairs for each label."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    known = np.flatnonzero(given >= 0)
    rows = Dataset.from_dict({"text": [texts[k] for k in known], "label": given[known].tolist()})
    model = SetFitModel.from_pretrained(
        "sentence-transformers/all-MiniLM-L6-v2", head_params={"C": 100, "max_iter": 500}
    )
    with tempfile.TemporaryDirectory() as folder:
        steps = min(SETFIT_STEPS, 40 * len(known) // 16)
        arguments = TrainingArguments(
            folder, num_iterations=20, max_steps=steps, save_strategy="no", report_to="none"
        )
        Trainer(model, arguments, train_dataset=rows).train()
    return np.asarray(model.predict(texts))
