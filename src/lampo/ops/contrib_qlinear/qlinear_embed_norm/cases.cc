#include "lampo/testing/cases.h"

#include "lampo/ops/contrib_qlinear/qlinear_embed_norm/attrs.h"

namespace lampo::ops::qlinear_embed_norm {
namespace {

// The words stand for (0, 4) and (4, 0), the positions for (0, 0) and (0, 8), the segments for
// (1, 1) and (20, 0), gamma for (2, 3) and beta for (1, 1). So a sum that rises gives (-1, 4), and
// one that falls gives (3, -2).
CaseBuilder Embed(CaseList& cases, std::string_view name, DataType type, int last_word,
                  bool has_segment_scale = true) {
  CaseBuilder node = Expect(cases, Format("qlinear_embed_norm_{}", name), kKey, 1);
  node.Input(Data(kInt32, {2, 2}, {0, 1, 1, last_word}))
      .Input(Data(kInt32, {2, 2}, {0, 0, 0, 1}))
      .Constant(Data(type, {2, 2}, {1, 9, 9, 1}))
      .Constant(Data(type, {2, 2}, {2, 2, 2, 3}))
      .Constant(Data(type, {2, 2}, {4, 4, 23, 3}))
      .Constant(Data(type, {2}, {12, 16}))
      .Constant(Data(type, {2}, {13, 13}))
      .Input(Data(kInt32, {2, 2}, {1, 1, 1, 0}));
  for (const double scale : {0.5, 8.0, 1.0, 0.25, 0.125}) {
    if (scale == 1 && !has_segment_scale) {
      node.SkipInput();
    } else {
      node.Constant(Scalar(kFloat32, scale));
    }
  }
  for (const int zero_point : {1, 2, 3, 4, 5}) node.Constant(Scalar(type, zero_point));
  return node.Output(Data(kFloat32, {2, 2, 2}, {-1, 4, -1, 4, 3, -2, 3, -2}))
      .Output(Data(kInt32, {2}, {2, 1}));
}

}  // namespace

void AddCases(CaseList& cases) {
  for (const DataType type : TypesOf(kKey, "T")) Embed(cases, Format("{}", type), type, 0);
  Embed(cases, "unknown_word", kUint8, 2).Fails("index 2 is out of range for word_embedding");
  Embed(cases, "segments_without_a_scale", kUint8, 0, false).Fails("has no scale");
}

}  // namespace lampo::ops::qlinear_embed_norm
