#include "lampo/op/registrar.h"
#include "lampo/op/shapes_context.h"
#include "lampo/ops/coded/lookup/attrs.h"

namespace lampo::ops::lookup {
namespace {

void InferLookup(ShapesContext& ctx) {
  const Tensor& table = ctx.Attrs<LookupAttrs>().table;
  CheckCodeTable(table);
  ctx.SetOutputType(0, table.dtype());
  ctx.SetOutputShape(0, ctx.InputShape(0));
}

}  // namespace

void AddShapes(Registrar& registrar) { registrar.ShapeFn("lampo:Lookup", InferLookup); }

}  // namespace lampo::ops::lookup
