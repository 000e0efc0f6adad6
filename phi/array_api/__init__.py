"""The Python Array API standard, version 2024.12, on Tensors. See docs/array-api.md.

It has the functions that 2025.12 adds too; `v2025` also has the results that 2025.12 changes.
The standard documents each function. A docstring here says only what it leaves open.
"""

from math import e, inf, nan, pi

from phi.array_api import (
    _creation,
    _dtypes,
    _elementwise,
    _manipulation,
    _searching,
    _statistics,
    fft,
    linalg,
)
from phi.array_api._creation import *  # noqa: F403
from phi.array_api._dtypes import *  # noqa: F403
from phi.array_api._elementwise import *  # noqa: F403
from phi.array_api._inspection import Info as __array_namespace_info__
from phi.array_api._manipulation import *  # noqa: F403
from phi.array_api._searching import *  # noqa: F403
from phi.array_api._statistics import *  # noqa: F403
from phi.array_api.linalg import matmul, matrix_transpose, tensordot, vecdot

__array_api_version__ = "2024.12"
newaxis = None

__all__ = [
    "__array_api_version__",
    "__array_namespace_info__",
    "e",
    "fft",
    "inf",
    "linalg",
    "matmul",
    "matrix_transpose",
    "nan",
    "newaxis",
    "pi",
    "tensordot",
    "vecdot",
]
__all__ += _creation.__all__
__all__ += _dtypes.__all__
__all__ += _elementwise.__all__
__all__ += _manipulation.__all__
__all__ += _searching.__all__
__all__ += _statistics.__all__
