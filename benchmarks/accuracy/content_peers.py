"""What one would otherwise do with a few labelled texts or photos."""

import tempfile
from importlib.util import find_spec

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from ulmus._encoders import default_encoder, open_encoder

HAS_SETFIT = find_spec("setfit") is not None


def embeddings(cells: list[str], *, is_text: bool = True) -> np.ndarray:
    """Those of the default encoder for these texts or images' paths, centred and at length 1."""
    encoded = [cell.encode() for cell in cells]
    chosen = default_encoder(is_text, encoded)
    assert chosen is not None
    values = normalize(open_encoder(is_text, chosen[0]).encode(encoded, 2, lambda _: None).values)
    return normalize(values - values.mean(axis=0))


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
    """Fine-tunes the default encoder for English, on 20 pairs for each label."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    texts = [f"query: {text}" for text in texts]
    known = np.flatnonzero(given >= 0)
    rows = Dataset.from_dict({"text": [texts[k] for k in known], "label": given[known].tolist()})
    model = SetFitModel.from_pretrained(
        "intfloat/e5-small-v2", head_params={"C": 100, "max_iter": 500}
    )
    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder, num_iterations=20, save_strategy="no", report_to="none"
        )
        Trainer(model, arguments, train_dataset=rows).train()
    return np.asarray(model.predict(texts))
