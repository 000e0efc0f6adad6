"""Unmodified SciPy and scikit-learn on Tensors. `test_array_api_clients.py` runs this file."""

import numpy as np
import pytest
import scipy.special
import scipy.stats
from support import assert_close, check_gradients, each, rand

import phi


def on_tensors(function):
    return lambda *arrays: function(*map(phi.array_api.asarray, arrays))


@each(
    "function",
    [
        scipy.special.logsumexp,
        lambda x: scipy.special.logsumexp(x, axis=1, keepdims=True),
        lambda x: scipy.special.logsumexp(x, axis=0, b=x**2),
        lambda x: scipy.special.softmax(x, axis=1),
        lambda x: scipy.special.log_softmax(x, axis=1),
        scipy.stats.zscore,
        lambda x: scipy.stats.zscore(x, axis=1, ddof=1),
        lambda x: scipy.stats.skew(x, axis=1),
        lambda x: scipy.stats.gmean(abs(x), axis=1),
    ],
)
def test_scipy_is_differentiated(backend, function):
    x = rand(3, 4)
    result = function(backend.tensor(x))
    assert type(result) is phi.Tensor
    assert_close(result, function(x))
    check_gradients(backend, on_tensors(function), x)


def test_the_gradient_of_logsumexp_is_softmax_also_at_ties_and_in_a_batch(backend):
    x = np.array([[1.0, 2.0, 2.0], [100.0, -1000.0, 99.0]])
    gradient = phi.grad(scipy.special.logsumexp)
    assert_close(backend.call(gradient, x[0]), scipy.special.softmax(x[0]))
    assert_close(backend.call(phi.vmap(gradient), x), scipy.special.softmax(x, axis=1))


@pytest.fixture
def sklearn():
    module = pytest.importorskip("sklearn")
    with module.config_context(array_api_dispatch=True):
        yield module


@each("dtype", ["float32", "float64"])
def test_pca(backend, sklearn, dtype):
    from sklearn.decomposition import PCA

    x = rand(20, 4, dtype=dtype) * np.arange(1, 5, dtype=dtype)
    ours, theirs = (PCA(2, svd_solver="full").fit(data) for data in (backend.tensor(x), x))
    assert type(ours.components_) is phi.Tensor
    assert_close(ours.components_, theirs.components_, ulps=256)
    assert_close(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert_close(ours.transform(backend.tensor(x)), theirs.transform(x), ulps=256)


@each("targets", [(), (2,)])
def test_ridge(backend, sklearn, targets):
    from sklearn.linear_model import Ridge

    x, y = rand(20, 4), rand(20, *targets)
    tensors = backend.tensor(x), backend.tensor(y)
    ours, theirs = (Ridge(0.5, solver="svd").fit(*data) for data in (tensors, (x, y)))
    assert type(ours.coef_) is phi.Tensor
    assert_close(ours.coef_, theirs.coef_, ulps=256)
    assert_close(ours.predict(tensors[0]), theirs.predict(x), ulps=256)
    assert ours.score(*tensors) == pytest.approx(theirs.score(x, y))
