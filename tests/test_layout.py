"""The shape of the source tree. `make lint` checks its layers."""

import subprocess
from collections import Counter
from pathlib import PurePath

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from support import ROOT

import phi


def test_no_circle_of_imports_has_more_than_three_files():
    graph = pytest.importorskip("grimp").build_graph("phi", cache_dir=None)
    modules = sorted(graph.modules)
    imports = map(graph.find_modules_directly_imported_by, modules)
    edges = np.array([[other in imported for other in modules] for imported in imports])
    labels = connected_components(edges, connection="strong")[1]
    sizes = Counter(labels)
    assert [module for module, label in zip(modules, labels, strict=True) if sizes[label] > 3] == []


def test_no_folder_has_more_than_twenty_files():
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    files = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    sizes = Counter(str(PurePath(file).parent) for file in files)
    assert [folder for folder, size in sizes.items() if size > 20] == ["docs/reference"]


def test_dir_shows_the_public_names_and_nothing_else():
    assert dir(phi) == sorted([*phi.__all__, "array_api", "autotune", "from_dlpack", "testing"])
    assert all(hasattr(phi, name) and not name.startswith("_") for name in dir(phi))
