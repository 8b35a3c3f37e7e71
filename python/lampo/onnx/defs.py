"""The schemas of the registered operators, through the functions of `onnx.defs`."""

import operator
from types import SimpleNamespace

from lampo import _core
from lampo._errors import Error, wrong_type
from lampo.onnx._schema import NO_LIMIT, AmpPolicy, OpSchema, schema_from

__all__ = [
    "AI_ONNX_PREVIEW_DOMAIN",
    "AI_ONNX_PREVIEW_TRAINING_DOMAIN",
    "ONNX_DOMAIN",
    "ONNX_ML_DOMAIN",
    "AmpPolicy",
    "C",
    "OpSchema",
    "SchemaError",
    "deregister_schema",
    "get_all_schemas",
    "get_all_schemas_with_history",
    "get_function_ops",
    "get_schema",
    "has",
    "onnx_ml_opset_version",
    "onnx_opset_version",
    "register_schema",
]

ONNX_DOMAIN = ""
ONNX_ML_DOMAIN = "ai.onnx.ml"
AI_ONNX_PREVIEW_DOMAIN = "ai.onnx.preview"
AI_ONNX_PREVIEW_TRAINING_DOMAIN = "ai.onnx.preview.training"


class SchemaError(Error, LookupError):
    """There is no such operator, or none so old; or there is one already."""


# What `register_schema` was given, by domain, name and version.
_declared: dict[tuple[str, str, int], OpSchema] = {}


def _key(domain: str, op_type: str, version: int) -> tuple[str, str, int]:
    return ONNX_DOMAIN if domain == "ai.onnx" else domain, op_type, version


def get_schema(
    op_type: str, max_inclusive_version: int | str | None = None, domain: str = ONNX_DOMAIN
) -> OpSchema:
    """Returns the newest version up to an opset. The domain may stand in the opset's place."""
    if isinstance(max_inclusive_version, str):
        return get_schema(op_type, None, max_inclusive_version)
    for name, text in (("op_type", op_type), ("domain", domain)):
        if not isinstance(text, str):
            raise wrong_type(name, "a str", text)
    try:
        opset = NO_LIMIT if max_inclusive_version is None else operator.index(max_inclusive_version)
    except TypeError:
        raise wrong_type("max_inclusive_version", "an int", max_inclusive_version) from None
    fields = _core.find_schema(op_type, min(max(opset, 0), NO_LIMIT), domain)
    found = [] if fields is None else [schema_from(fields)]
    oldest, newest = _key(domain, op_type, 0), _key(domain, op_type, opset)
    found += [schema for key, schema in _declared.items() if oldest <= key <= newest]
    if not found:
        limit = "" if max_inclusive_version is None else f" at opset {opset}"
        raise SchemaError(f"there is no operator {op_type!r} in the domain {domain!r}{limit}")
    return max(found, key=lambda schema: schema.since_version)


def has(
    op_type: str, max_inclusive_version: int | str | None = None, domain: str = ONNX_DOMAIN
) -> bool:
    """Returns whether `get_schema` finds something."""
    try:
        get_schema(op_type, max_inclusive_version, domain)
    except SchemaError:
        return False
    return True


def get_all_schemas_with_history() -> list[OpSchema]:
    """Returns every version of every operator, internal ones too, by domain, name and version."""
    schemas = [*map(schema_from, _core.schemas()), *_declared.values()]
    return sorted(schemas, key=lambda s: _key(s.domain, s.name, s.since_version))


def get_all_schemas() -> list[OpSchema]:
    """Returns the newest version of every operator, internal ones too, by domain and name."""
    return list({(s.domain, s.name): s for s in get_all_schemas_with_history()}.values())


def get_function_ops() -> list[OpSchema]:
    """Returns the operators that are defined by a body of other operators: Lampo has none."""
    return []


def register_schema(schema: OpSchema) -> None:
    """Makes an operator known to this module and to the checker. It gives sessions no kernel."""
    if not isinstance(schema, OpSchema):
        raise wrong_type("schema", "an OpSchema", schema)
    domain, name, version = key = _key(schema.domain, schema.name, schema.since_version)
    if has(name, version, domain) and get_schema(name, version, domain).since_version == version:
        raise SchemaError(f"version {version} of {name!r} in the domain {domain!r} exists already")
    _core.declare_schemas([*_declared.values(), schema])
    _declared[key] = schema


def deregister_schema(op_type: str, version: int, domain: str) -> None:
    """Withdraws what `register_schema` added."""
    if _declared.pop(_key(domain, op_type, version), None) is None:
        raise SchemaError(f"version {version} of {op_type!r} in {domain!r} was not registered")
    _core.declare_schemas(_declared.values())


def onnx_opset_version() -> int:
    """Returns the newest opset of the default domain."""
    return _core.newest_opset(ONNX_DOMAIN)


def onnx_ml_opset_version() -> int:
    """Returns the newest opset of ai.onnx.ml."""
    return _core.newest_opset(ONNX_ML_DOMAIN)


def _schema_version_map() -> dict[str, tuple[int, int]]:
    newest: dict[str, int] = {}
    for schema in get_all_schemas():
        newest[schema.domain] = max(newest.get(schema.domain, 1), schema.since_version)
    newest |= {ONNX_DOMAIN: onnx_opset_version(), ONNX_ML_DOMAIN: onnx_ml_opset_version()}
    return {domain: (1, version) for domain, version in newest.items()}


C = SimpleNamespace(
    OpSchema=OpSchema,
    SchemaError=SchemaError,
    get_schema=get_schema,
    get_all_schemas=get_all_schemas,
    get_all_schemas_with_history=get_all_schemas_with_history,
    has_schema=has,
    schema_version_map=_schema_version_map,
)


def __dir__() -> list[str]:
    return __all__
