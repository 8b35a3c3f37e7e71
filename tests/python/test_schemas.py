"""Every operator that Lampo has is declared as the onnx package declares it."""

from collections import defaultdict

import onnx
import pytest
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema

import lampo
from lampo.onnx import defs

VARIADIC = int(onnx.defs.OpSchema.FormalParameterOption.Variadic)


def parameter_facts(parameter):
    option = int(parameter.option)
    variadic = (parameter.min_arity, parameter.is_homogeneous) if option == VARIADIC else None
    return parameter.name, parameter.type_str, parameter.option.name, option, variadic


def attribute_facts(attribute):
    default = onnx.AttributeProto.FromString(attribute.default_value.SerializeToString())
    value = onnx.helper.get_attribute_value(default) if default.type else None
    return attribute.type.name, int(attribute.type), attribute.required, value


def facts_of(schema):
    """Reads Lampo's schemas and onnx's alike."""
    plain = ("min_input", "max_input", "min_output", "max_output", "deprecated")
    facts = {key: getattr(schema, key) for key in plain}
    facts["inputs"] = [parameter_facts(parameter) for parameter in schema.inputs]
    facts["outputs"] = [parameter_facts(parameter) for parameter in schema.outputs]
    for name, attribute in schema.attributes.items():
        facts[f"attribute {name}"] = attribute_facts(attribute)
    # A few of ONNX's schemas declare a type variable that no parameter uses.
    used = {p.type_str for p in [*schema.inputs, *schema.outputs]}
    for constraint in schema.type_constraints:
        if constraint.type_param_str in used:
            facts[f"types {constraint.type_param_str}"] = set(constraint.allowed_type_strs)
    return facts


def key_of(domain, name):
    return f"{domain}:{name}" if domain else name


def differences(ours, theirs):
    for key in sorted(ours.keys() | theirs.keys()):
        a, b = ours.get(key), theirs.get(key)
        if a == b:
            continue
        if isinstance(a, set) and isinstance(b, set):
            yield f"{key}: Lampo lacks {sorted(b - a)} and adds {sorted(a - b)}"
        else:
            yield f"{key}: Lampo has {a}, ONNX has {b}"


LAMPO = defaultdict(dict)
for entry in defs.get_all_schemas_with_history():
    if not entry.internal:
        LAMPO[key_of(entry.domain, entry.name)][entry.since_version] = entry

ONNX = defaultdict(dict)
for entry in onnx.defs.get_all_schemas_with_history():
    ONNX[key_of(entry.domain, entry.name)][entry.since_version] = entry


def test_no_operator_is_missing():
    assert ONNX.keys() - LAMPO.keys() == set()


def test_every_other_operator_is_one_of_onnxruntime():
    def signature(schema):
        ports = [
            [(p.name, p.option.name) for p in side] for side in (schema.inputs, schema.outputs)
        ]
        return set(schema.attributes), ports

    theirs = {key_of(s.domain, s.name): s for s in get_all_operator_schema()}
    ours = {key: [*map(signature, LAMPO[key].values())] for key in LAMPO.keys() - ONNX.keys()}
    assert ours == {key: [signature(theirs[key])] for key in ours}


@pytest.mark.parametrize("operator", sorted(LAMPO.keys() & ONNX.keys()))
def test_every_version_is_declared_as_in_onnx(operator):
    assert sorted(LAMPO[operator]) == sorted(ONNX[operator])
    found = [
        f"{operator}-{version} {difference}"
        for version, schema in LAMPO[operator].items()
        for difference in differences(facts_of(schema), facts_of(ONNX[operator][version]))
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    "arguments",
    [("Gather",), ("Gather", 12), ("Gather", 1, ""), ("Gather", ""), ("Relu", 2**31 - 1)],
)
def test_a_lookup_finds_the_version_that_onnx_finds(arguments):
    assert defs.has(*arguments)
    assert (
        defs.get_schema(*arguments).since_version == onnx.defs.get_schema(*arguments).since_version
    )


@pytest.mark.parametrize("arguments", [("Nothing",), ("Erf", 8), ("Relu", -1), ("Relu", "other")])
def test_a_missing_schema_is_an_error(arguments):
    assert not defs.has(*arguments)
    with pytest.raises(defs.SchemaError, match=arguments[0]):
        defs.get_schema(*arguments)


def test_an_argument_of_the_wrong_type_is_an_error():
    with pytest.raises(lampo.InvalidTypeError, match="max_inclusive_version"):
        defs.get_schema("Relu", 1.5)


# Read now, before any test registers an operator.
NEWEST = {key_of(s.domain, s.name): s for s in defs.get_all_schemas() if not s.internal}


def test_all_schemas_are_the_newest_versions():
    assert {key: versions[max(versions)] for key, versions in LAMPO.items()} == NEWEST


def test_the_constants_are_those_of_onnx():
    assert defs.onnx_opset_version() == onnx.defs.onnx_opset_version()
    for name in (name for name in onnx.defs.__all__ if name.endswith("DOMAIN")):
        assert getattr(defs, name) == getattr(onnx.defs, name)
    for enum in ("AttrType", "FormalParameterOption", "NodeDeterminism"):
        ours, theirs = getattr(defs.OpSchema, enum), getattr(onnx.defs.OpSchema, enum)
        assert {v.name: v.value for v in ours} == {v.name: v.value for v in theirs}


def test_a_schema_has_lampos_own_fields():
    matmul, concat = defs.get_schema("MatMul"), defs.get_schema("Concat")
    assert (matmul.amp_policy, matmul.stable_input_indices) == (defs.AmpPolicy.kPromote, [0, 1])
    assert (matmul.version, matmul.deterministic, matmul.determinism_note) == (1, True, "")
    assert (matmul.input_arity, concat.input_arity, concat.output_arity) == (2, -1, 1)
    assert matmul.inputs[0].types == onnx.defs.get_schema("MatMul").inputs[0].types
