"""`numpy.fft`, for code that Phi transforms."""

import typing as _typing

import numpy as _numpy

from phi.numpy import _functions

if _typing.TYPE_CHECKING:
    from numpy.fft import *  # noqa: F403
else:
    _functions.mirror(_numpy.fft, globals())
