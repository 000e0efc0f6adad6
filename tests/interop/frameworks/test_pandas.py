"""A numeric Series or DataFrame stands for its values, by position."""

import operator

import numpy as np
import pytest
from support import ROOT, assert_close, dominant, each, rand
from test_docs_manual import blocks

import phi
import phi.numpy
from phi.errors import InvalidType

pd = pytest.importorskip("pandas")
A, Y = dominant(3, 3), rand(3)
FRAME, SERIES = pd.DataFrame(A, columns=list("abc")), pd.Series(Y, index=[7, 3, 5])


def test_ops_take_tables_and_ignore_their_labels():
    assert type(phi.exp(SERIES)) is np.ndarray
    assert_close(phi.solve(FRAME, SERIES), np.linalg.solve(A, Y))
    assert_close(phi.stack([SERIES, FRAME["a"], FRAME.index]), [Y, A[:, 0], range(3)])
    assert_close(phi.tensor(Y)[SERIES > 0], Y[Y > 0])


@each("name", ["add", "sub", "mul", "truediv", "lt", "eq"])
def test_an_operator_gives_a_tensor_from_either_side(name):
    function, x = getattr(operator, name), phi.tensor(A[0])
    for table in (SERIES, FRAME):
        results = function(table, x), function(x, table)
        assert {*map(type, results)} == {phi.Tensor}
        assert_close(results[0], function(table.to_numpy(), A[0]))
        assert_close(results[1], function(A[0], table.to_numpy()))


def test_transforms_take_tables_as_arguments_and_constants():
    def loss(w):
        return np.sum(np.subtract(np.dot(FRAME, w), SERIES) ** 2)

    want = 2 * A.T @ (A @ Y - Y)
    assert_close(phi.grad(loss)(SERIES), want)
    assert_close(phi.jit(phi.grad(loss))(Y), want)
    assert_close(phi.vmap(phi.sum)(FRAME), A.sum(1))


def test_a_later_change_to_a_table_reaches_no_tensor_or_gradient():
    series = pd.Series([1.0, 2.0])
    x, y = phi.tensor([1.0, 1.0], requires_grad=True), phi.array_api.asarray(series)
    loss = (x * series).sum()
    series.iloc[0] = 9
    loss.backward()
    assert x.grad.tolist() == y.tolist() == [1, 2]


@each(
    "columns,want",
    [
        ({"float32": [1, 2]}, np.array([[1], [2]], "float32")),
        ({"Int32": [1, 2]}, np.array([[1], [2]], "int32")),
        ({"Int64": [1, None]}, [[1], [np.nan]]),
        ({"bool": [True, False], "Float64": [None, 0.5]}, [[1, np.nan], [0, 0.5]]),
    ],
)
def test_the_columns_are_promoted_and_a_missing_value_is_nan(columns, want):
    frame = pd.DataFrame({dtype: pd.Series(x, dtype=dtype) for dtype, x in columns.items()})
    assert_close(phi.tensor(frame), want)


@each("column", [["1", "2"], pd.Categorical([1, 2]), pd.to_datetime([1, 2])])
def test_a_column_that_is_not_numeric_is_refused(column):
    with pytest.raises(InvalidType, match=r"exp: x has a column of .*; select the numeric ones"):
        phi.exp(pd.DataFrame({"a": [1.0, 2.0], "b": column}))


def test_phi_numpy_leaves_tables_to_pandas():
    pd.testing.assert_series_equal(phi.numpy.exp(SERIES), np.exp(SERIES))
    pd.testing.assert_frame_equal(FRAME.apply(phi.numpy.exp), np.exp(FRAME))


def test_the_manual_s_example(write, monkeypatch):
    monkeypatch.chdir(write("houses.csv", "area,rooms,price,town\n1,2,2,A\n3,1,5,B\n").parent)
    (text,) = (x.text for x in blocks(ROOT / "docs" / "numpy.md") if "pd." in x.text)
    *setup, last = text.splitlines()
    names = {"np": phi.numpy, "pd": pd, "phi": phi}
    exec("\n".join(setup), names)
    assert_close(eval(last, names), [-2.0, 1.0])
