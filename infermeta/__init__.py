"""Shape algebra, and the shape functions that a spec can name in `infer_meta.func`."""

import inspect

from phi.infermeta import algebra
from phi.infermeta.algebra import broadcast as broadcast
from phi.infermeta.algebra import first_given as first_given
from phi.infermeta.algebra import largest as largest
from phi.infermeta.algebra import match as match
from phi.infermeta.algebra import require as require
from phi.infermeta.algebra import smallest as smallest
from phi.infermeta.creation import arange as arange
from phi.infermeta.creation import create as create
from phi.infermeta.creation import eye as eye
from phi.infermeta.creation import full as full
from phi.infermeta.creation import linspace as linspace
from phi.infermeta.equations import einsum as einsum
from phi.infermeta.fourier import fft as fft
from phi.infermeta.fourier import irfft as irfft
from phi.infermeta.fourier import rfft as rfft
from phi.infermeta.indexing import add_items as add_items
from phi.infermeta.indexing import gather as gather
from phi.infermeta.indexing import getitem as getitem
from phi.infermeta.indexing import index_add as index_add
from phi.infermeta.indexing import nonzero as nonzero
from phi.infermeta.indexing import put_along_axis as put_along_axis
from phi.infermeta.indexing import setitem as setitem
from phi.infermeta.indexing import take_along_axis as take_along_axis
from phi.infermeta.indexing import unique_all as unique_all
from phi.infermeta.products import cross as cross
from phi.infermeta.products import dot as dot
from phi.infermeta.products import kron as kron
from phi.infermeta.products import matrix_norm as matrix_norm
from phi.infermeta.products import matrix_power as matrix_power
from phi.infermeta.products import outer as outer
from phi.infermeta.products import tensordot as tensordot
from phi.infermeta.products import vecdot as vecdot
from phi.infermeta.reductions import along_axes as along_axes
from phi.infermeta.reductions import argsort as argsort
from phi.infermeta.reductions import diff as diff
from phi.infermeta.reductions import locate as locate
from phi.infermeta.reductions import reduce as reduce
from phi.infermeta.reductions import reduce_nonempty as reduce_nonempty
from phi.infermeta.reductions import reduce_to_bool as reduce_to_bool
from phi.infermeta.reductions import reduce_to_real as reduce_to_real
from phi.infermeta.reductions import reduce_widening as reduce_widening
from phi.infermeta.reductions import scan as scan
from phi.infermeta.reductions import sort as sort
from phi.infermeta.reductions import topk as topk
from phi.infermeta.shapes import concat as concat
from phi.infermeta.shapes import diag as diag
from phi.infermeta.shapes import diag_embed as diag_embed
from phi.infermeta.shapes import diagonal as diagonal
from phi.infermeta.shapes import expand as expand
from phi.infermeta.shapes import moveaxis as moveaxis
from phi.infermeta.shapes import pad as pad
from phi.infermeta.shapes import repeat as repeat
from phi.infermeta.shapes import reshape as reshape
from phi.infermeta.shapes import roll as roll
from phi.infermeta.shapes import split as split
from phi.infermeta.shapes import squeeze as squeeze
from phi.infermeta.shapes import stack as stack
from phi.infermeta.shapes import tile as tile
from phi.infermeta.shapes import transpose as transpose
from phi.infermeta.shapes import unsqueeze as unsqueeze
from phi.infermeta.shapes import unstack as unstack

SHAPE_FUNCTIONS = frozenset(
    name
    for name, value in globals().items()
    if inspect.isfunction(value) and value.__module__ != algebra.__name__
)
