// A small file cannot claim much time or memory before it is run.
#include "lampo/check/verdict.h"
#include "lampo/edit/inliner.h"
#include "lampo/graph/functions.h"
#include "lampo/passes/optimize.h"
#include "lampo/proto/text.h"
#include "tests/support/errors.h"
#include "tests/support/models.h"

namespace lampo {
namespace {

// The graph calls F0 once, and each function calls the next `calls` times. The last is `leaf`.
ModelProto Tower(int height, int calls, const std::string& leaf) {
  ModelProto model = ModelOf({ParseNode("y = test.F0(x)")}, {FloatInput("x", {1})}, {"y"});
  for (int level = 0; level <= height; ++level) {
    std::string body = level < height ? Format("y = test.F{}(x)", level + 1) : leaf;
    for (int i = 1; level < height && i < calls; ++i) {
      body += Format("\n y{} = test.F{}(x)", i, level + 1);
    }
    model.functions.push_back(ParseFunction(
        Format(R"(<domain: "test", opset_import: ["": 18, "test": 1]> F{} (x) => (y) {{ {} }})",
               level, body)));
  }
  return model;
}

void ExpectRefusal(const ModelProto& model, const std::string& reason) {
  EXPECT_THAT(ErrorOf([&] { Session{model}; }), HasSubstr(reason));
  EXPECT_THAT(JudgeModel(model).obstacles, testing::Contains(HasSubstr(reason)));
}

TEST(NodeCount, MayBeTwoMillionWithEveryCallCounted) {
  const auto count = [](int calls, int others) {
    // The calls of F0 and F1 are 1 + 1000 nodes, and each call of F2 is two.
    ModelProto model = Tower(2, 1, "y = Neg(x)");
    const auto repeat = [](Repeated<NodeProto>& nodes, size_t size) {
      nodes.slots().resize(size, nodes.slots()[0]);
    };
    repeat(model.functions[0].node, 1000);
    repeat(model.functions[1].node, calls);
    for (int i = 0; i < others; ++i) model.graph.Mutable().node.Add();
    detail::CheckNodeCount(detail::FunctionTable(model.functions).ExpandedSize(model.graph->node));
  };
  EXPECT_EQ(ErrorOf([&] { count(999, 999); }), "no error");
  EXPECT_THAT(ErrorOf([&] { count(999, 1000); }), HasSubstr("more than 2000000 nodes"));
}

TEST(NodeCount, IsFoundBeforeAnythingIsInlined) {
  // Reading the first leaf would give another error.
  ExpectRefusal(Tower(80, 2, "y = Neg(undefined)"), "more than 2000000 nodes");
}

TEST(NodeCount, AFunctionThatAnOperatorReplacesIsNotFollowed) {
  ModelProto model = ModelOf({ParseNode("y = Neg(x)")}, {FloatInput("x", {1})}, {"y"});
  model.functions.push_back(ParseFunction("Neg (x) => (y) { y = Neg(x) }"));
  EXPECT_THAT(KeysOf(GraphOf(model)), ElementsAre("Neg"));
}

// A function of just over 1 MB, whose calls after the first are copies.
ModelProto CallsOfLargeFunction(int calls) {
  ModelProto model = Tower(1, calls, "y = Neg(x)");
  model.functions[1].node[0].doc_string = std::string(1 << 20, 'a');
  return model;
}

TEST(Inlining, CopiesAtMost256Megabytes) {
  EXPECT_EQ(GraphOf(CallsOfLargeFunction(256)).node_count(), 256);
  ExpectRefusal(CallsOfLargeFunction(257), "would copy more than 268.4 MB");
  EXPECT_THAT(ErrorOf([] { InlineFunctions(CallsOfLargeFunction(257)); }),
              HasSubstr("would copy more than 268.4 MB"));
}

TEST(Inlining, CountsAnAttributeEachTimeThatItIsPassedOn) {
  ModelProto model = Tower(1, 300, "y = Constant <value_string: string = @text> ()");
  model.functions[1].attribute_proto.push_back(MakeAttribute("text", "short"));
  for (NodeProto& call : model.functions[0].node) {
    call.attribute = ParseNode("= F <text: string = @text> ()").attribute;
  }
  EXPECT_EQ(GraphOf(model).node_count(), 300);
  model.graph.Mutable().node[0].attribute.push_back(
      MakeAttribute("text", std::string(1 << 20, 'a')));
  EXPECT_THAT(ErrorOf([&] { GraphOf(model); }), HasSubstr("would copy more than 268.4 MB"));
}

TEST(Inlining, ALargeConstantIsSharedAndNotCounted) {
  ModelProto model = Tower(1, 300, "y = Constant()");
  model.functions[1].node[0].attribute.push_back(
      MakeAttribute("value", TensorToProto(Tensor::Zeros(kUint8, {1 << 20}))));
  EXPECT_EQ(GraphOf(model).node_count(), 300);
}

TEST(Rank, MayBe64) {
  const auto model = [](size_t rank) {
    const std::vector<int64_t> ones(rank, 1);
    return ModelOf({ParseNode("y = Neg(x)")}, {MakeTensorValueInfo("x", TensorProto::FLOAT, ones)},
                   {"y"});
  };
  const Tensor x = Floats({3}).Reshaped(Shape(64, 1));
  EXPECT_EQ(Session(model(64)).Run({{"x", x}})[0].tensor().Data<float>()[0], -3);
  const std::string refusal = "rank 65 is above the limit of 64";
  ExpectRefusal(model(65), refusal);
  EXPECT_EQ(ErrorOf([&] { x.Reshaped(Shape(65, 1)); }), refusal);
  EXPECT_THAT(ErrorOf([&] { RunNode(ParseNode("y = Unsqueeze <axes = [0]> (x)"), {x}, 11); }),
              HasSubstr(refusal));
}

SparseTensorProto SparseBytes(const std::string& name, int64_t size, int64_t stored) {
  SparseTensorProto tensor;
  tensor.dims = {size};
  tensor.values = TensorToProto(Tensor::Zeros(kUint8, {stored}), name);
  tensor.indices = TensorToProto(Tensor::Zeros(kInt64, {stored}));
  return tensor;
}

const char* const kTooSparse = "is too large to make dense";

TEST(SparseTensors, MayHaveAThousandZerosForEachElementAnd64MegabytesMore) {
  constexpr int64_t kLargest = (64 << 20) + 5 * 1001;
  EXPECT_EQ(TensorFromProto(SparseBytes("", kLargest, 5)).size(), kLargest);
  EXPECT_THAT(ErrorOf([] { TensorFromProto(SparseBytes("", kLargest + 1, 5)); }),
              HasSubstr(kTooSparse));
}

TEST(SparseTensors, ShareTheLimitWithinAModel) {
  ModelProto model = ModelOf({ParseNode("y = Constant()")}, {}, {"y"});
  GraphProto& graph = model.graph.Mutable();
  graph.node[0].attribute.push_back(MakeAttribute("sparse_value", SparseBytes("", 63 << 20, 0)));
  graph.sparse_initializer.push_back(SparseBytes("a", 1 << 20, 0));
  EXPECT_EQ(GraphOf(model).node_count(), 1);
  graph.sparse_initializer.push_back(SparseBytes("b", 1, 0));
  ExpectRefusal(model, kTooSparse);
}

TEST(Tensors, AreMeasuredAgainstTheirDataBeforeAnythingIsAllocated) {
  for (int type = 1; type < kDataTypeCount; ++type) {
    TensorProto tensor;
    tensor.data_type = type;
    tensor.dims = {1 << 25, 1 << 25};
    EXPECT_THAT(ErrorOf([&] { TensorFromProto(tensor); }), HasSubstr("but its length is 0"));
  }
}

ModelProto GraphText(const std::string& nodes) {
  RegisterBuiltins();
  return ParseModel(
      Format(R"(<ir_version: 9, opset_import: ["": 20]> g (bool c) => (y) {{ {} }})", nodes));
}

// What a session still has to run after folding, and the bytes of what it has folded.
struct Folded {
  std::vector<std::string> keys;
  int64_t bytes = 0;
};

Folded Fold(const ModelProto& model) {
  Folded folded;
  Graph graph = GraphOf(model);
  Optimize(graph, GraphOptimizationLevel::kBasic, Registry::Global(),
           [&](const auto& op, std::span<const Value> inputs) {
             std::vector<Value> outputs = Evaluate(op, inputs);
             folded.bytes += outputs[0].tensor().byte_size();
             return outputs;
           });
  folded.keys = KeysOf(graph);
  return folded;
}

// Starts from `first`, and joins each value to itself 40 times.
std::string Doubling(const std::string& first, const std::string& op) {
  std::string nodes = Format("v0 = Constant <value = {}> ()\n", first);
  for (int i = 0; i < 40; ++i) nodes += Format("v{0} = {1} (v{2}, v{2})\n", i + 1, op, i);
  return nodes + "y = Identity(v40)";
}

TEST(Folding, StopsWhenItHasReadAndWritten256Megabytes) {
  // Making 2^n bytes reads as many, so the steps up to 2^26 take 2^28 less a few.
  const Folded folded = Fold(GraphText(Doubling("uint8[1] {7}", "Concat <axis = 0>")));
  EXPECT_EQ(folded.bytes, (1 << 27) - 2);
  EXPECT_EQ(folded.keys, std::vector<std::string>(40 - 26, "Concat"));
}

TEST(Folding, CountsTheCharactersOfStrings) {
  // Step 23 would make 16 MiB of them, and the string itself.
  EXPECT_EQ(Fold(GraphText(Doubling(R"(string {"ab"})", "StringConcat"))).keys.size(), 40 - 22);
}

TEST(Folding, CountsArithmeticToo) {
  const auto pooled = [](int side) {
    return Fold(GraphText(Format(R"(
        shape = Constant <value = int64[4] {{1, 1, {0}, {0}}}> ()
        image = ConstantOfShape(shape)
        y = MaxPool <kernel_shape = [{1}, {1}]> (image))",
                                 side, side / 2)));
  };
  EXPECT_THAT(pooled(20).keys, ElementsAre());
  EXPECT_THAT(pooled(1000).keys, ElementsAre("MaxPool"));
}

TEST(Folding, AllSubgraphsDrawOnOneAllowance) {
  std::string nodes;
  std::vector<std::string> results;
  for (int i = 0; i < 20; ++i) {
    const std::string branch = R"(b () => (r) {
        shape = Constant <value = int64[1] {4000000}> ()
        r = ConstantOfShape(shape) })";
    nodes += Format("v{0} = If <then_branch = {1}, else_branch = {1}> (c)\n", i, branch);
    results.push_back(Format("v{}", i));
  }
  const Session session(GraphText(Format("{} y = Sum({})", nodes, Join(results))));
  // 16 of the 40 fit.
  EXPECT_EQ(session.memory_usage().weights_bytes / 16'000'000, 16);
}

TEST(Folding, RealWeightsAddToTheAllowance) {
  ModelProto model = GraphText(Doubling("uint8[1] {7}", "Concat <axis = 0>"));
  // 4 MB double the allowance, which pays for one more step.
  model.graph.Mutable().initializer.push_back(TensorToProto(Tensor::Zeros(kUint8, {4 << 20}), "w"));
  EXPECT_EQ(Fold(model).keys.size(), 40 - 27);
}

TEST(Expressions, BecomeUnknownPast500Parts) {
  SymDim sum = 0;
  for (int i = 0; i < 499; ++i) sum += SymDim::Symbol(Format("s{}", i));
  EXPECT_TRUE(sum.is_known());
  EXPECT_FALSE((sum + SymDim::Symbol("last")).is_known());
  const SymDim square = sum * sum;
  EXPECT_FALSE(square.is_known());
  EXPECT_EQ(square.range().low, 0);
}

TEST(Attributes, ADepthThatNoTensorBoundsHasALimit) {
  const auto multiply = [](int64_t k) {
    const NodeProto node = ParseNode(
        Format("y = com.microsoft.MatMulNBits <K = {}, N = 0, block_size = 16> (a, b, s)", k));
    RegisterBuiltins();
    RunNode(node, {Tensor(kFloat32, {0, k}), Tensor(kUint8, {0, 0, 8}), Tensor(kFloat32, {0})});
  };
  EXPECT_EQ(ErrorOf([&] { multiply(int64_t{1} << 40); }), "no error");
  EXPECT_THAT(ErrorOf([&] { multiply(INT64_MAX); }), HasSubstr("but may be at most"));
}

TEST(Strings, CountAgainstTheMemoryLimit) {
  const ModelProto model = GraphText(R"(
      text = Constant <value = string {"a"}> ()
      big = Constant <value = int64[1] {1000000}> ()
      none = Constant <value = int64[1] {0}> ()
      shape = Where(c, big, none)
      y = Expand(text, shape))");
  const Session session(model, {.memory_limit = 1 << 20});
  EXPECT_EQ(session.Run({{"c", Tensor::Scalar(false)}})[0].tensor().size(), 0);
  EXPECT_THAT(ErrorOf([&] {
                session.Run({{"c", Tensor::Scalar(true)}});
              }),
              HasSubstr("but memory_limit is"));
}

}  // namespace
}  // namespace lampo
