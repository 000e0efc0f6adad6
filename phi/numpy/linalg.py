"""`numpy.linalg`, for code that Phi transforms."""

import typing as _typing

import numpy as _numpy

from phi.numpy import _functions

if _typing.TYPE_CHECKING:
    from numpy.linalg import *  # noqa: F403
else:
    _functions.mirror(_numpy.linalg, globals())
