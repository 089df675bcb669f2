"""MATLAB files, through SciPy. The core chooses among their variables."""

from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

from .._extras import RefusalError, failing_as

DAMAGED = "the MATLAB file is damaged or cut short"


def names(path: str) -> tuple[list[str], bool]:
    """The variables, and whether it has objects besides."""
    with failing_as(DAMAGED):
        if scipy.io.matlab.matfile_version(path, appendmat=False)[0] == 2:
            raise RefusalError("SciPy cannot read MATLAB's format 7.3; save it with -v7")
        variables = scipy.io.whosmat(path, appendmat=False)
    arrays = [name for name, _, kind in variables if kind != "opaque" and name[:2] != "__"]
    return arrays, len(arrays) < len(variables)


def array(path: str, name: str) -> tuple[Any, ...]:
    """The shape, and then a dense array or the three of compressed rows."""
    with failing_as(DAMAGED):
        value = scipy.io.loadmat(path, appendmat=False, variable_names=[name])[name]
        if value.dtype.kind not in "biuf":
            raise RefusalError(f"the variable {name!r} is not an array of real numbers")
        if not scipy.sparse.issparse(value):
            return value.shape, value.astype(value.dtype.newbyteorder("="), copy=False)
        rows = scipy.sparse.csr_array(value, dtype=float)
        rows.sum_duplicates()
        return rows.shape, rows.data, rows.indices.astype(np.int32), rows.indptr.astype(np.int64)
