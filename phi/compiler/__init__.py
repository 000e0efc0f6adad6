"""The compiler behind `phi.jit`. It knows no backend, and no op by name outside `lowerings`.

A traced program is simplified (`simplifying`), its axes are sorted into loops and unrolled ones
(`axes`), and its equations are grouped into kernels (`planning`). Each group is lowered to scalar
nodes (`fusing`, `ir`), for which the backend emits code.
"""
