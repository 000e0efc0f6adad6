"""NumPy, for code that Phi transforms: `import phi.numpy as np`. See docs/numpy.md."""

import typing as _typing

import numpy as _numpy

from phi.numpy import _functions, _joining
from phi.numpy import fft as fft
from phi.numpy import linalg as linalg

if _typing.TYPE_CHECKING:
    from numpy import *  # type: ignore[no-redef]  # noqa: F403
else:
    isscalar = _functions.isscalar
    r_, c_ = _joining.Joiner(_numpy.r_), _joining.Joiner(_numpy.c_)
    mgrid, ogrid = _joining.Grid(_numpy.mgrid), _joining.Grid(_numpy.ogrid)
    _functions.mirror(_numpy, globals())
