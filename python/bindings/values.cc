#include "bindings/values.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "bindings/dlpack.h"
#include "bindings/errors.h"

namespace lampo::python {
namespace {

bool IsListOrTuple(nb::handle object) {
  return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object);
}

bool IsBuiltinScalar(nb::handle object) {
  PyObject* pointer = object.ptr();
  return PyLong_Check(pointer) || PyFloat_Check(pointer) || PyComplex_Check(pointer) ||
         PyUnicode_Check(pointer) || PyBytes_Check(pointer);
}

// Calls numpy.asarray, and reports its complaints about the data as Lampo's.
nb::object MakeArray(nb::handle object, nb::handle dtype = nb::none()) {
  try {
    return nb::module_::import_("numpy").attr("asarray")(object, dtype);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_Exception) || error.matches(PyExc_MemoryError)) throw;
    Fail("cannot make an array of the {}: {}", Py_TYPE(object.ptr())->tp_name,
         nb::str(error.value()).c_str());
  }
}

nb::object ArrayFromBuiltins(nb::handle object, DataType wanted) {
  if (wanted == kString) return MakeArray(object, NumpyDtype(kString));
  nb::object natural = MakeArray(object);
  if (wanted == kUndefined) return natural;
  // Values of numpy.dtype.kind; "V" is that of ml_dtypes' numbers.
  const std::string_view kinds = IsComplex(wanted) ? "biufVc" : "biufV";
  const nb::object found = natural.attr("dtype");
  if (kinds.find(TextFromPython(found.attr("kind"))) == std::string_view::npos) {
    Fail("the {} has the dtype {}, but the model takes {}", Py_TYPE(object.ptr())->tp_name,
         nb::str(found).c_str(), wanted);
  }
  nb::object array = MakeArray(object, NumpyDtype(wanted));
  if ((IsInteger(wanted) || wanted == kBool) &&
      !nb::cast<bool>(nb::module_::import_("numpy").attr("array_equal")(array, natural))) {
    Fail("the {} has a value that {} cannot hold", Py_TYPE(object.ptr())->tp_name, wanted);
  }
  return array;
}

Tensor TensorFromPython(nb::handle object, DataType wanted, Lenders& lenders) {
  if (IsArray(object)) return TensorFromArray(object, lenders);
  if (const nb::object view = ArrayFromDlpack(object); view.is_valid()) {
    return TensorFromArray(view, lenders);
  }
  // NumPy's scalars come first, since some of them derive from Python's.
  if (nb::hasattr(object, "__array__")) return TensorFromArray(MakeArray(object), lenders);
  if (!IsListOrTuple(object) && !IsBuiltinScalar(object)) {
    throw WrongType("a NumPy array, a list or a scalar", object);
  }
  return TensorFromArray(ArrayFromBuiltins(object, wanted), lenders);
}

Value SequenceFromPython(nb::handle object, ValueType wanted, Lenders& lenders) {
  if (!IsListOrTuple(object)) throw WrongType(Format("a list for a {}", wanted), object);
  std::vector<Value> items;
  for (const nb::handle item : object) {
    items.push_back(WithContext([&] { return Format("item {}", items.size()); },
                                [&] { return ValueFromPython(item, wanted.item(), lenders); }));
  }
  return Value::Container(wanted, std::move(items));
}

Value MapFromPython(nb::handle object, ValueType wanted, Lenders& lenders) {
  if (!nb::isinstance<nb::dict>(object)) throw WrongType(Format("a dict for a {}", wanted), object);
  const auto map = nb::borrow<nb::dict>(object);
  const DataType key_type = wanted.form == ValueForm::kInt64Map ? kInt64 : kString;
  const Tensor keys = WithContext([] { return "keys"; },
                                  [&] { return TensorFromPython(map.keys(), key_type, lenders); });
  return Value::Map(keys, TensorFromPython(map.values(), wanted.dtype, lenders));
}

nb::list ToList(const Tensor& vector) {
  return nb::borrow<nb::list>(TensorToArray(vector).attr("tolist")());
}

nb::dict MapToDict(const Value& map, const nb::list& keys) {
  const Tensor& values = map.items()[1].tensor();
  nb::dict dict;
  if (values.dtype() == kFloat32) {  // a classifier's scores, too few to pay for an array
    for (size_t i = 0; i < keys.size(); ++i) dict[keys[i]] = nb::float_(values.Data<float>()[i]);
    return dict;
  }
  const nb::list objects = ToList(values);
  for (size_t i = 0; i < keys.size(); ++i) dict[keys[i]] = objects[i];
  return dict;
}

bool SameKeys(const Tensor& a, const Tensor& b) {
  const auto same = [](auto x, auto y) {
    return std::equal(x.begin(), x.end(), y.begin(), y.end());
  };
  return a.dtype() == kString ? same(a.Span<std::string>(), b.Span<std::string>())
                              : same(a.Span<int64_t>(), b.Span<int64_t>());
}

// A classifier gives each row the same keys, which are converted once.
nb::list MapsToDicts(std::span<const Value> maps) {
  nb::list dicts;
  nb::list keys;
  const Tensor* converted = nullptr;
  for (const Value& map : maps) {
    const Tensor& own = map.items()[0].tensor();
    if (converted == nullptr || !SameKeys(*converted, own)) {
      keys = ToList(own);
      converted = &own;
    }
    dicts.append(MapToDict(map, keys));
  }
  return dicts;
}

}  // namespace

Value ValueFromPython(nb::handle object, ValueType wanted, Lenders& lenders) {
  if (wanted.is_tensor()) return TensorFromPython(object, wanted.dtype, lenders);
  if (wanted.is_map()) return MapFromPython(object, wanted, lenders);
  if (wanted.is_sequence()) return SequenceFromPython(object, wanted, lenders);
  if (object.is_none()) return Value::Container(wanted, {});
  return Value::Container(wanted, {ValueFromPython(object, wanted.item(), lenders)});
}

nb::object ValueToPython(const Value& value) {
  if (value.is_tensor()) return TensorToArray(value.tensor());
  const std::span<const Value> items = value.items();
  if (value.type().is_optional()) return items.empty() ? nb::none() : ValueToPython(items[0]);
  if (value.type().is_map()) return MapToDict(value, ToList(items[0].tensor()));
  if (value.type().item().is_map()) return MapsToDicts(items);
  nb::list list;
  for (const Value& item : items) list.append(ValueToPython(item));
  return list;
}

}  // namespace lampo::python
