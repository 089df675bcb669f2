from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from . import _core
from ._base import Estimator
from ._keywords import NeuronKeywords, keywords


@keywords
class ELMAutoencoder(ClassNamePrefixFeaturesOutMixin, TransformerMixin, Estimator, NeuronKeywords):
    """A random hidden layer, of 100 neurons by default, fitted to rebuild its input.

    See Also
    --------
    PretrainedELMClassifier : The parameters, and a network built on this one's `transform`.
    """

    rescale_hidden: bool = False

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit to the rows of `X`; `y` is ignored."""
        samples, remarks = self._training_samples(X)
        self._finish(*self._run(_core.fit_autoencoder, samples, self._settings()), remarks)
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
