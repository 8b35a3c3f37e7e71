"""`lampo.ops` runs one operator at once."""

import inspect
import threading

import ml_dtypes
import numpy as np
import pytest
from numpy.testing import assert_array_equal

import lampo
from corpus_graphs import BUILT_IN, assert_same, loses_types
from lampo import Tensor, _eager, ops
from lampo.onnx import backend, defs, helper, parser

X = np.arange(-2, 4, dtype=np.float32).reshape(2, 3)


def test_every_operator_gives_what_its_cases_expect():
    seen = set()
    for case in backend.collect_test_cases():
        graph = case.model.graph
        if len(graph.node) != 1 or case.model.functions or graph.sparse_initializer:
            continue
        node, (inputs, expected) = graph.node[0], case.data_sets[0]
        values = {info.name: value for info, value in zip(graph.input, inputs, strict=False)}
        values = {t.name: lampo.onnx.numpy_helper.to_array(t) for t in graph.initializer} | values
        captured = lampo.onnx.collect_external_inputs(
            [lampo.onnx.NodeProto(attribute=node.attribute)]
        )
        if (
            not defs.has(node.op_type, node.domain)
            or defs.get_schema(node.op_type, node.domain).internal
            or captured
            or [info.name for info in graph.output] != [name for name in node.output if name]
            or loses_types(case)
        ):
            continue
        opset = next(
            entry.version for entry in case.model.opset_import if entry.domain == node.domain
        )
        # An attribute hides the option of the same name.
        options = {"opset": opset, "outputs": len(node.output)}
        results = getattr(ops.domain(node.domain), node.op_type)(
            *[values.get(name) for name in node.input],
            **options | {a.name: helper.get_attribute_value(a) for a in node.attribute},
        )
        results = results if isinstance(results, tuple) else (results,)
        kept = [result for result, name in zip(results, node.output, strict=True) if name]
        assert_same(kept, expected, case)
        seen.add((node.domain, node.op_type))
    assert set(BUILT_IN) - seen <= {("", "If"), ("ai.onnx.preview.training", "Gradient")}


def test_inputs_go_by_place_or_by_name():
    assert_array_equal(ops.Clip(X, None, 1), np.minimum(X, 1))
    assert_array_equal(ops.Clip(X, max=1), np.minimum(X, 1))
    assert_array_equal(ops.ReduceSum(X, axes=[1], keepdims=False), X.sum(1))
    assert_array_equal(ops.ReduceSum(X, axes=[1], keepdims=False, opset=11), X.sum(1))


@pytest.mark.parametrize(
    ("result", "dtype"),
    [
        (lambda: ops.Add(X.astype(np.float16), 1), np.float16),
        (lambda: ops.Add(1, X.astype(ml_dtypes.bfloat16)), ml_dtypes.bfloat16),
        (lambda: ops.Add(1, 2), np.int64),
        (lambda: ops.Sqrt(4), np.float32),
        (lambda: ops.Where([True, False], 1, 0.5), np.float32),
        (lambda: ops.Reshape(X[:1, :1], []), np.float32),
        (lambda: ops.StringConcat(["a"], "b"), object),
        (lambda: ops.Cast(X, to=np.int8), np.int8),
        (lambda: ops.Cast(X, to="bfloat16"), ml_dtypes.bfloat16),
        (lambda: ops.ConstantOfShape([2], value=np.int16([7])), np.int16),
    ],
)
def test_literals_take_the_type_that_fits(result, dtype):
    assert result().dtype == dtype


def test_optional_outputs_come_when_asked_for():
    image = X.reshape(1, 1, 6)
    assert ops.MaxPool(image, kernel_shape=[3], strides=[3]).tolist() == [[[0, 3]]]
    assert ops.MaxPool(image, kernel_shape=[3], strides=[3], outputs=2)[1].tolist() == [[[2, 5]]]
    values, indices = ops.TopK(X, [1])
    assert (values.tolist(), indices.tolist()) == ([[0], [3]], [[2], [2]])


def test_the_number_of_variadic_outputs_follows_from_the_call():
    assert [part.shape for part in ops.Split(X, [1, 2], axis=1)] == [(2, 1), (2, 2)]
    assert [part.shape for part in ops.Split(X, num_outputs=1)] == [(2, 3)]
    assert len(ops.training.Adam(0.1, 1, X, X, X, X * X)) == 3
    branch = "g () => (float y) {{ y = Constant <value_float = {}> () }}"
    yes, no = (parser.parse_graph(branch.format(number)) for number in (1.0, 2.0))
    assert ops.If(False, then_branch=yes, else_branch=no) == 2


@pytest.mark.parametrize("wrap", [np.array, Tensor])
def test_out_is_written_and_returned(wrap):
    target = wrap(np.zeros_like(X))
    assert ops.Relu(X, out=target) is target
    assert_array_equal(target, np.maximum(X, 0))


def test_out_may_overlap_an_input_or_have_gaps():
    square = np.arange(64 * 64, dtype=np.float32).reshape(64, 64) % 7
    expected = square @ square
    assert_array_equal(ops.MatMul(square, square, out=square), expected)
    row = np.arange(100, dtype=np.float32)
    ops.Neg(row[:-1], out=row[1:])
    assert_array_equal(row[1:], -np.arange(99))
    wide = np.zeros((2, 6), np.float32)
    ops.Abs(X, out=wide[:, ::2])
    assert_array_equal(wide[:, ::2], abs(X))
    assert not wide[:, 1::2].any()


def test_results_never_share_memory_with_arrays():
    for result in ops.Identity(X), ops.Reshape(X, [6]), ops.SequenceAt([X], 0):
        assert not np.shares_memory(result, X)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ops.MatMul(X, X), r"MatMul.*\[2, 3\]"),
        (lambda: ops.Add(X, X.astype(np.int32)), "same type"),
        (lambda: ops.Add(X), "1 input, but takes 2"),
        (lambda: ops.Add(X, X, X), "at most 2 inputs"),
        (lambda: ops.Add(X, object()), "expected an array"),
        (lambda: ops.Add(X, [[1], [1, 2]]), "cannot make an array"),
        (lambda: ops.Mul(X.astype(np.int32), 0.5), "int32 cannot hold 0.5"),
        (lambda: ops.Add(np.uint8([1]), 256), "uint8 cannot hold 256"),
        (lambda: ops.Softmax(X, axes=1), "no input or attribute 'axes'; it has input, axis"),
        (lambda: ops.Softmax(X, axis=0.5), "attribute 'axis': expected int"),
        (lambda: ops.Clip(X, 0, min=1), "given twice"),
        (lambda: ops.Concat(X, X), '"axis" is missing'),
        (lambda: ops.Split(X), "how many outputs"),
        (lambda: ops.Gelu(X, opset=13), "not yet in opset 13"),
        (lambda: ops.Relu(X, out=np.zeros(6, np.float32)), r"the result is float32\[2, 3\]"),
        (lambda: ops.Relu(X, out=np.zeros((3, 2)).T), r"the result is float32\[2, 3\]"),
        (lambda: ops.Relu(X, out=Tensor(X).numpy()), "read-only"),
        (lambda: ops.Rellu, "similar names are Relu"),
    ],
)
def test_a_wrong_call_names_its_cause(call, message):
    with pytest.raises(lampo.Error, match=message):
        call()


def test_dir_lists_the_public_operators_and_no_internal_one():
    schemas = defs.get_all_schemas()
    public = {schema.name for schema in schemas if not schema.internal}
    internal = {schema.name for schema in schemas if schema.internal} - public
    assert internal
    assert not any(name in dir(ops) or hasattr(ops, name) for name in internal)
    assert not dir(ops.domain("lampo"))
    assert {"Conv", "ml", "training"} <= set(dir(ops))
    assert dir(ops.ml) == sorted(s.name for s in schemas if s.domain == "ai.onnx.ml")


def test_functions_have_signatures_and_docstrings():
    assert str(inspect.signature(ops.Gemm)) == (
        "(A, B, C=None, *, alpha=1.0, beta=1.0, transA=0, transB=0, out=None, opset=None)"
    )
    assert str(inspect.signature(ops.Concat)) == "(*inputs, axis, out=None, opset=None)"
    assert ops.Gemm.__doc__.startswith(defs.get_schema("Gemm").doc)
    assert "alpha (float)" in ops.Gemm.__doc__


def test_recorders_hear_of_the_calls_of_their_own_thread(monkeypatch):
    heard = []
    monkeypatch.setattr(_eager.state, "recorders", [lambda *call: heard.append(call)])
    x = Tensor(X)
    x *= 2
    other = threading.Thread(target=ops.Relu, args=[X])
    other.start()
    other.join()
    [(node, opset, inputs, outputs)] = heard
    assert (node.op_type, opset) == ("Mul", defs.onnx_opset_version())
    assert inputs[0] is outputs[0] is x
    assert (inputs.versions, x.version) == ([0, None], 1)
