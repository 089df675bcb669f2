import matplotlib
import numpy as np
import pytest
from sklearn.datasets import load_wine

matplotlib.use("Agg")


@pytest.fixture
def wine():
    """The features, every label, and every sixth label."""
    x, y = load_wine(return_X_y=True)
    return x, y, np.where(np.arange(len(y)) % 6 == 0, y, -1)
