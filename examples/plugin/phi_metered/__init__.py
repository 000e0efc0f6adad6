"""An example Phi plug-in: a third backend, and a library with kernels for it."""

from pathlib import Path

SPEC = Path(__file__).with_name("metered.yaml")
