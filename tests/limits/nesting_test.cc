// Models at the limits on nesting go through every stage on a thread with a small stack.
#include <pthread.h>

#include <functional>

#include "lampo/check/verdict.h"
#include "lampo/edit/inliner.h"
#include "lampo/proto/text.h"
#include "lampo/symbolic/dim_text.h"
#include "tests/support/errors.h"
#include "tests/support/models.h"

namespace lampo {
namespace {

// Without optimisation, and under the sanitizers, frames are several times as large.
#ifdef NDEBUG
constexpr size_t kSmallStack = 512 << 10;
#else
constexpr size_t kSmallStack = 8 << 20;
#endif

void OnSmallStack(std::function<void()> body) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, kSmallStack), 0);
  const auto start = [](void* function) -> void* {
    EXPECT_EQ(ErrorOf(*static_cast<std::function<void()>*>(function)), "no error");
    return nullptr;
  };
  pthread_t thread;
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

// A node that makes `output` from `innermost`, which lies inside `depth` subgraphs.
NodeProto Nested(std::string_view op_type, int depth, NodeProto innermost,
                 const std::string& output) {
  NodeProto node = std::move(innermost);
  for (int level = 0; level < depth; ++level) {
    const std::string result = node.output[0] = Format("r{}", level);
    GraphProto body = MakeGraph({}, "body", {}, {MakeTensorValueInfo(result, TensorProto::FLOAT)});
    body.node.push_back(std::move(node));
    if (op_type == "If") {
      node = ParseNode("y = If <else_branch = e () => (float[1] z) {z = Identity(x)}> (yes)");
    } else {
      node = MakeNode("Loop", {"once", "", "x"}, {"y"});
      const std::string go = Format("go{}", level);
      for (const std::string& name : {Format("i{}", level), go, Format("v{}", level)}) {
        body.input.Add().name = name;
      }
      body.output.insert(body.output.begin(), body.input[1]);
    }
    node.attribute.push_back(
        MakeAttribute(op_type == "If" ? "then_branch" : "body", std::move(body)));
  }
  node.output[0] = output;
  return node;
}

ModelProto ModelAround(NodeProto node) {
  ModelProto model =
      ModelOf({}, {FloatInput("x", {1}), MakeTensorValueInfo("yes", TensorProto::BOOL, {})}, {},
              {TensorToProto(Tensor::Scalar<int64_t>(1), "once")});
  model.graph.Mutable().node.push_back(std::move(node));
  model.graph.Mutable().output.push_back(FloatInput("y", {1}));
  return model;
}

ModelProto NestedNegation(std::string_view op_type, int depth) {
  return ModelAround(Nested(op_type, depth, MakeNode("Neg", {"x"}, {""}), "y"));
}

// Each of `depth` functions calls the next from inside `subgraphs` branches. The last negates.
ModelProto ChainOfCalls(int depth, int subgraphs) {
  const auto call = [](int level) {
    return MakeNode(Format("F{}", level), {"x", "yes"}, {"y"}, {}, "", "test");
  };
  ModelProto model = ModelAround(call(1));
  for (int level = 1; level <= depth; ++level) {
    FunctionProto& function = model.functions.Add();
    function.domain = "test";
    function.name = Format("F{}", level);
    function.opset_import = model.opset_import;
    function.input = {"x", "yes"};
    function.output = {"y"};
    function.node.push_back(Nested(
        "If", subgraphs, level < depth ? call(level + 1) : MakeNode("Neg", {"x"}, {"y"}), "y"));
  }
  return model;
}

void ExpectToNegate(const ModelProto& model) {
  const ModelProto read = LoadModelFromBytes(Bytes::Copy(SerializeMessage(model)));
  EXPECT_TRUE(JudgeModel(read).runnable());
  const Feeds feeds = {{"x", Floats({3})}, {"yes", Tensor::Scalar(true)}};
  for (const bool reference : {true, false}) {
    const Session session(read, {.intra_op_num_threads = 1, .reference = reference});
    EXPECT_EQ(session.Run(feeds)[0].tensor().Data<float>()[0], -3);
  }
}

const auto kTooDeep = HasSubstr("nest more than 100 deep");

TEST(Nesting, TheMainGraphMayHoldSubgraphs99Deep) {
  OnSmallStack([] {
    ExpectToNegate(NestedNegation("If", 99));
    EXPECT_THAT(ErrorOf([] { Session(NestedNegation("If", 100)); }), kTooDeep);
  });
}

TEST(Nesting, SoItMayLoops) {
  OnSmallStack([] { ExpectToNegate(NestedNegation("Loop", 99)); });
}

TEST(Nesting, FunctionsCountAsSubgraphsDo) {
  OnSmallStack([] {
    ExpectToNegate(ChainOfCalls(99, 0));
    ExpectToNegate(InlineFunctions(ChainOfCalls(33, 2)));
    EXPECT_THAT(ErrorOf([] { Session(ChainOfCalls(100, 0)); }), kTooDeep);
    EXPECT_THAT(ErrorOf([] { Session(ChainOfCalls(50, 1)); }), kTooDeep);
  });
}

TEST(Nesting, TheTwoDepthsDoNotMultiplyOnTheStack) {
  OnSmallStack([] {
    const ModelProto model = ChainOfCalls(100, 60);
    EXPECT_THAT(JudgeModel(model).obstacles, ElementsAre(kTooDeep));
    EXPECT_THAT(ErrorOf([&] { InlineFunctions(model); }), kTooDeep);
  });
}

TEST(Nesting, EveryFormatReadsAndWritesMessages400Deep) {
  OnSmallStack([] {
    for (const FileFormat format :
         {FileFormat::kProtobuf, FileFormat::kTextProto, FileFormat::kJson}) {
      OptionalProto outer;
      OptionalProto* inner = &outer;
      for (int i = 0; i < 400; ++i) inner = &inner->optional_value.Mutable();
      const auto read = [&](const std::string& encoded) {
        OptionalProto message;
        DecodeMessageAs(format, OptionalProto::kType, Bytes::Copy(encoded), message);
        return message;
      };
      const std::string deepest = EncodeMessageAs(format, OptionalProto::kType, outer);
      EXPECT_TRUE(read(deepest) == outer);
      if (format == FileFormat::kProtobuf) continue;  // Wire.ReadsAndWritesToTheSameDepth
      const std::string deeper = format == FileFormat::kJson
                                     ? Format(R"({{"optionalValue": {}}})", deepest)
                                     : Format("optional_value {{ {} }}", deepest);
      EXPECT_THAT(ErrorOf([&] { read(deeper); }), HasSubstr("nested more than 400 deep"));
    }
  });
}

TEST(Nesting, TheDeepestTextIsWrittenAndRead) {
  OnSmallStack([] { ExpectToNegate(ParseModel(ToText(NestedNegation("If", 98)))); });
}

TEST(Nesting, ADimensionsTextIsAnExpressionUpTo200Deep) {
  const auto parse = [](size_t brackets) {
    return ParseDim(std::string(brackets, '(') + "7" + std::string(brackets, ')'),
                    [](std::string_view) { return SymDim(0); });
  };
  OnSmallStack([&] {
    EXPECT_EQ(parse(199), SymDim(7));
    EXPECT_EQ(parse(200), std::nullopt);
  });
}

}  // namespace
}  // namespace lampo
