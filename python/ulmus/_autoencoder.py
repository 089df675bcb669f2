from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from . import _core
from ._base import Estimator
from ._calling import call


class ELMAutoencoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator):
    """A random hidden layer, of 100 neurons by default, fitted to rebuild its input.

    See Also
    --------
    PretrainedELMClassifier : The parameters, and a network built on this one's `transform`.
    """

    def __init__(
        self,
        *,
        n_hidden: int | None = None,
        activation: str | None = None,
        C: float | list[float] | None = None,
        scale: str = "auto",
        n_components: int | None = None,
        rescale_hidden: bool = False,
        precision: str = "auto",
        text: Any = None,
        image: Any = None,
        encoder: str | None = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
        max_memory: int | None = None,
        verbose: bool = False,
    ) -> None:
        self._keep(locals())

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to the rows of `X`; `y` is ignored."""
        samples, remarks = self._training_samples(X)
        settings = self._settings()
        self._finish(
            *call(lambda run: _core.fit_autoencoder(run, samples, settings), vars(self)), remarks
        )
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Return the pre-trained hidden layer's output, of shape (n_samples, n_hidden)."""
        return self._apply(_core.Model.transform, X)

    def reconstruct(self, X: Any) -> np.ndarray:
        """Return the rebuilt rows, in scaled units; `scale="none"` keeps the input's own."""
        return self._apply(_core.Model.predict_values, X)

    @property
    def _n_features_out(self) -> int:
        return self.n_hidden_
