"""Testing a copy of the package, while the checkout is installed in editable mode."""

_SITECUSTOMIZE = """\
import sys
sys.meta_path[:] = [f for f in sys.meta_path if not f.__module__.startswith("__editable__")]
"""


def hide_the_checkout(folder):
    """Keep a Python with `folder` on its path from taking what the copy lacks from the checkout."""
    (folder / "sitecustomize.py").write_text(_SITECUSTOMIZE)
