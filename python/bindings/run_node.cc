#include <string>
#include <vector>

#include "bindings/interruptible.h"
#include "bindings/message_access.h"
#include "bindings/parts.h"
#include "bindings/text.h"
#include "bindings/values.h"
#include "bindings/without_gil.h"
#include "lampo/runtime/run_node.h"

namespace lampo::python {
namespace {

// With no model to declare a type, a list of arrays is a sequence and anything else a tensor.
Value UndeclaredValue(nb::handle object, Lenders& lenders) {
  if (!nb::isinstance<nb::list>(object) || nb::len(object) == 0 || !IsArray(object[0])) {
    return ValueFromPython(object, kUndefined, lenders);
  }
  const DataType dtype = TensorFromArray(object[0], lenders).dtype();
  return ValueFromPython(object, {ValueForm::kSequence, dtype}, lenders);
}

nb::list RunOneNode(nb::handle message, const nb::dict& feeds, int opset) {
  const NodeProto node = *MessageFromPython<NodeProto>(message);
  Lenders lenders;
  std::vector<Value> inputs;
  for (const std::string& name : lampo::detail::NamesToFeed(node)) {
    const nb::object key = TextToPython(name);
    if (!name.empty() && !feeds.contains(key)) Fail("there is no value for {}", Quote(name));
    inputs.push_back(name.empty() ? Value() : UndeclaredValue(feeds[key], lenders));
  }
  std::vector<Value> results;
  {
    const Interruptible interruptible;
    const WithoutGil unlocked;
    results = lampo::detail::RunInSession(node, inputs, opset, Registry::Global());
  }
  nb::list list;
  for (const Value& result : results) {
    if (result.defined()) list.append(ValueToPython(result));
  }
  return list;
}

}  // namespace

void BindRunNode(nb::module_& module) { module.def("run_node", RunOneNode); }

}  // namespace lampo::python
