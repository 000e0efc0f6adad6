"""The examples in the bridges' pages of the manual."""

import importlib.util

import pytest
from support import each
from test_docs_manual import BRIDGES, check_examples

NEEDS = {"pytorch": "torch", "jax": "jax", "dask": "distributed"}


@each("page", BRIDGES, ids=lambda page: page.name)
def test_the_examples_of_a_bridge_s_page(page, tmp_path):
    if not importlib.util.find_spec(NEEDS[page.stem]):
        pytest.skip(f"needs {NEEDS[page.stem]}")
    check_examples(page, tmp_path)
