// These rules start a lampo:IntegerLinear, before its weight can be folded into floats. The rules
// of lampo:Linear then give it a bias, a residual and an activation.
#include "lampo/op/registrar.h"
#include "lampo/ops/integer/integer_linear/inputs.h"
#include "lampo/ops/integer/integer_linear/match.h"
#include "lampo/ops/linalg/gemm/attrs.h"
#include "lampo/ops/math/arithmetic/match.h"
#include "lampo/ops/quantize/quantize_linear/attrs.h"
#include "lampo/ops/tensor/transpose/attrs.h"

namespace lampo::ops::integer_linear {
namespace {

// No sum of this many products of two differences of bytes leaves int32, as floats never would.
constexpr int64_t kMaxExactDepth = INT32_MAX / (255 * 255);

struct Coded {
  ValueId codes = kNoValue;
  ValueId scale = kNoValue;
  ValueId zero_point = kNoValue;
};

ValueId AddProduct(Rewriter& rw, const Coded& x, const Coded& w, const LinearAttrs& attrs) {
  return rw.Add(
      "lampo:IntegerLinear",
      {x.codes, w.codes, kNoValue, kNoValue, x.scale, x.zero_point, w.scale, w.zero_point}, attrs);
}

// Cast(MatMulInteger(x, w)) * scale, where the scale is usually x_scale * w_scale.
void FromScaledSums(Rewriter& rw, const Node& node) {
  if (!IsPlainBinary(node, "Mul") || node.deferred || rw.Type(node.output()) != kFloat32) return;
  for (const int side : {0, 1}) {
    const Node* cast = rw.SoleProducer(node.input(side), "Cast");
    const Node* sums = cast != nullptr ? rw.SoleProducer(cast->input(0), "MatMulInteger") : nullptr;
    if (sums == nullptr || sums->deferred || !IsWeightMatrix(rw, sums->input(1))) continue;
    Coded x = {.codes = sums->input(0), .zero_point = sums->input(2)};
    Coded w = {sums->input(1), node.input(1 - side), sums->input(3)};
    const SymDim columns = rw.ShapeOf(w.codes)->back();
    if (!IsShared(rw, x.zero_point) || !SuitsColumns(rw, w.zero_point, columns) ||
        !SuitsColumns(rw, w.scale, columns)) {
      continue;
    }
    if (const Node* both = rw.Producer(w.scale); both != nullptr && IsPlainBinary(*both, "Mul")) {
      const int shared = IsShared(rw, both->input(0)) ? 0 : 1;
      if (IsShared(rw, both->input(shared)) && SuitsColumns(rw, both->input(1 - shared), columns)) {
        x.scale = both->input(shared);
        w.scale = both->input(1 - shared);
      }
    }
    return rw.Replace(node.output(), AddProduct(rw, x, w, {}));
  }
}

bool IsByte(DataType type) { return type == kInt8 || type == kUint8; }

// Whether a QuantizeLinear or a DequantizeLinear goes between float32 and bytes, without blocks.
bool IsPlainCoding(const Rewriter& rw, const Node& node, ValueId values, ValueId codes) {
  const auto& attrs = node.Attrs<QuantizeAttrs>();
  return !node.deferred && rw.Type(values) == kFloat32 && IsByte(rw.Type(codes)) &&
         rw.Type(node.input(1)) == kFloat32 && attrs.block_size == 0 &&
         (attrs.precision == kUndefined || attrs.precision == kFloat32);
}

bool SharesCoding(const Rewriter& rw, const Node& node) {
  return IsShared(rw, node.input(1)) && IsShared(rw, node.input(2));
}

// The codes that `value` is dequantised from. Those of a matrix may have parameters along `axis`.
std::optional<Coded> CodesBehind(const Rewriter& rw, ValueId value, std::optional<int> axis = {}) {
  const Node* node = rw.Producer(value, "DequantizeLinear");
  if (node == nullptr || !IsPlainCoding(rw, *node, value, node->input(0))) return std::nullopt;
  const Coded coded = {node->input(0), node->input(1), node->input(2)};
  if (SharesCoding(rw, *node)) return coded;
  const SymShape& shape = *rw.ShapeOf(value);
  const int64_t given = node->Attrs<QuantizeAttrs>().axis;
  if (!axis || shape.size() != 2 || (given != *axis && given != *axis - 2) ||
      !SuitsColumns(rw, coded.scale, shape[*axis]) ||
      !SuitsColumns(rw, coded.zero_point, shape[*axis])) {
    return std::nullopt;
  }
  return coded;
}

bool SumsFit(const Rewriter& rw, ValueId x) {
  const SymDim& depth = rw.ShapeOf(x)->back();
  return depth.is_constant() && depth.constant() <= kMaxExactDepth;
}

void FromDequantizedFactors(Rewriter& rw, const Node& node) {
  const GemmAttrs gemm = node.Is("Gemm") ? node.Attrs<GemmAttrs>() : GemmAttrs();
  const std::optional<Coded> x = CodesBehind(rw, node.input(0));
  if (!x || node.deferred || gemm.transpose_a) return;
  LinearAttrs attrs = {.alpha = gemm.alpha, .transpose_weight = gemm.transpose_b};
  ValueId weight = node.input(1);
  if (const Node* transpose = rw.Producer(weight, "Transpose")) {
    const std::vector<int64_t>& perm = transpose->Attrs<TransposeAttrs>().perm;
    if (!perm.empty() && (perm.size() != 2 || NormalizeAxis(perm[0], 2) == 0)) return;
    weight = transpose->input(0);
    attrs.transpose_weight = !attrs.transpose_weight;
  }
  const std::optional<Coded> w = CodesBehind(rw, weight, attrs.transpose_weight ? 0 : 1);
  if (!w || !IsWeightMatrix(rw, w->codes)) return;
  const int64_t depth = (*ToShape(*rw.ShapeOf(w->codes)))[attrs.transpose_weight ? 1 : 0];
  ValueId c = gemm.beta == 0 ? kNoValue : node.input(2);
  if (depth > kMaxExactDepth || (c != kNoValue && !(rw.Has("Add") && rw.Has("Mul")))) return;

  ValueId y = AddProduct(rw, *x, *w, attrs);
  if (c != kNoValue && gemm.beta != 1) {
    c = rw.Add("Mul", {c, rw.AddConstant(Tensor::Scalar(gemm.beta))});
  }
  if (c != kNoValue) y = rw.Add("Add", {y, c});
  rw.Replace(node.output(), y);
}

ValueId ZeroPointOr0(Rewriter& rw, ValueId zero_point, ValueId codes) {
  return zero_point != kNoValue ? zero_point : rw.AddConstant(Tensor::Zeros(rw.Type(codes), {}));
}

bool QuantizesPlainly(const Rewriter& rw, const Node& node) {
  return IsPlainCoding(rw, node, node.input(0), node.output()) && SharesCoding(rw, node);
}

void AbsorbQuantize(Rewriter& rw, const Node& node) {
  const Node* product = rw.SoleProducer(node.input(0), "lampo:IntegerLinear");
  if (product == nullptr || !QuantizesPlainly(rw, node)) return;
  ValueIds inputs;
  for (int i = 0; i < kYScale; ++i) inputs.push_back(product->input(i));
  inputs.push_back(node.input(1));
  inputs.push_back(ZeroPointOr0(rw, node.input(2), node.output()));
  rw.Replace(node.output(), rw.Add("lampo:IntegerLinear", inputs, product->Attrs<LinearAttrs>()));
}

// The products inside a quantised attention have no weight.
void FromCodedMatMul(Rewriter& rw, const Node& node) {
  const Node* product = rw.SoleProducer(node.input(0), "MatMul");
  if (product == nullptr || product->deferred || !QuantizesPlainly(rw, node)) return;
  const std::optional<Coded> a = CodesBehind(rw, product->input(0));
  const std::optional<Coded> b = CodesBehind(rw, product->input(1));
  if (!a || !b || !SumsFit(rw, a->codes) || !rw.Has("QLinearMatMul")) return;
  ValueIds inputs;
  for (const Coded& part : {*a, *b, Coded{node.output(), node.input(1), node.input(2)}}) {
    if (part.codes != node.output()) inputs.push_back(part.codes);
    inputs.push_back(part.scale);
    inputs.push_back(ZeroPointOr0(rw, part.zero_point, part.codes));
  }
  rw.Replace(node.output(), rw.Add("QLinearMatMul", inputs));
}

}  // namespace

void AddRules(Registrar& registrar) {
  using enum FusionStage;
  registrar.Rule("IntegerLinear from MatMulInteger", kCleanUp, "Mul", FromScaledSums);
  registrar.Rule("IntegerLinear from MatMul", kCleanUp, "MatMul", FromDequantizedFactors);
  registrar.Rule("IntegerLinear from Gemm", kCleanUp, "Gemm", FromDequantizedFactors);
  registrar.Rule("IntegerLinear absorbs QuantizeLinear", kAbsorb, "QuantizeLinear", AbsorbQuantize);
  registrar.Rule("QLinearMatMul from MatMul", kAbsorb, "QuantizeLinear", FromCodedMatMul);
}

}  // namespace lampo::ops::integer_linear
