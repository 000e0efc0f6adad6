"""Under vmap, an array that all items index stays one array."""

import numpy as np
from support import each

import phi

READS = {
    "rows": lambda x, i: x[i],
    "middle": lambda x, i: x[:, i],
    "apart": lambda x, i: x[i, :, i[0]],
    "with a shared index": lambda x, i: x[None, :, np.array([[0], [2]]), i],
    "one position": lambda x, i: x[..., i[0]],
    "gather": lambda x, i: phi.gather(x, i, 1),
    "take_along_axis": lambda x, i: phi.take_along_axis(x, i[None, :, None], 1),
}


@each("size", [0, 1, 5])
@each("name", READS)
def test_values_and_gradients_are_those_of_a_loop(name, size):
    rng, read = np.random.default_rng(0), READS[name]
    x, indices = rng.normal(size=(3, 4, 3)), rng.integers(-3, 3, (size, 2))

    def mapped(x):
        return phi.vmap(lambda i: read(x, i))(indices)

    assert mapped(phi.tensor(x)).shape == (size, *read(x, np.zeros(2, int)).shape)
    for got, i in zip(np.asarray(mapped(phi.tensor(x))), indices, strict=True):
        np.testing.assert_array_equal(got, read(x, i))
    want = sum(phi.grad(lambda x, i: (read(x, i) ** 2).sum())(x, i) for i in indices)
    np.testing.assert_allclose(phi.grad(lambda x: (mapped(x) ** 2).sum())(x), want)


@each("read", [READS["rows"], lambda x, i: phi.gather(x, i), phi.take_along_axis])
def test_the_gradient_needs_no_copy_for_each_item(read):
    count = 300_000  # whose square would not fit in memory
    indices = np.arange(count)[:, None]
    grad = phi.grad(lambda x: phi.vmap(lambda i: read(x, i))(indices).sum())(np.ones(count))
    np.testing.assert_array_equal(grad, 1)
