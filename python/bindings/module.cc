#include "bindings/arrays.h"
#include "bindings/builder/builder.h"
#include "bindings/custom/custom.h"
#include "bindings/errors.h"
#include "bindings/files/files.h"
#include "bindings/gradients/gradients.h"
#include "bindings/optimizer/tally.h"
#include "bindings/parts.h"
#include "bindings/plan/plan.h"
#include "bindings/policies/policies.h"
#include "bindings/shapes/bind_shapes.h"
#include "bindings/state/state.h"
#include "bindings/syntax/syntax.h"
#include "bindings/text.h"
#include "bindings/tools/tools.h"
#include "lampo/builtins/builtins.h"

NB_MODULE(_core, module) {
  // A session that a daemon thread or a traceback still holds at exit is no fault to report.
  nanobind::set_leak_warnings(false);
  lampo::python::ImportNumpy();
  lampo::python::RegisterErrorTranslator();
  lampo::RegisterBuiltins();

  module.attr("version") = lampo::python::TextToPython(lampo::Version());
  lampo::python::BindMessages(module);
  lampo::python::BindFiles(module);
  lampo::python::BindDataFlow(module);
  lampo::python::BindChecker(module);
  lampo::python::BindEditing(module);
  lampo::python::BindSession(module);
  lampo::python::BindState(module);
  lampo::python::BindCustomOperators(module);
  lampo::python::BindGradients(module);
  lampo::python::BindPlan(module);
  lampo::python::BindPolicies(module);
  lampo::python::BindRunNode(module);
  lampo::python::BindEager(module);
  lampo::python::BindGraphBuilder(module);
  lampo::python::BindRuleTally(module);
  lampo::python::BindShapes(module);
  lampo::python::BindCorpus(module);
  lampo::python::BindSchemas(module);
  lampo::python::BindSyntax(module);
}
