#include "lampo/op/schema.h"

#include "lampo/base/format.h"
#include "lampo/op/registrar.h"
#include "lampo/ops/contrib_qlinear/qlinear_embed_norm/attrs.h"

namespace lampo::ops::qlinear_embed_norm {

void AddSchemas(Registrar& registrar) {
  OpSchema schema =
      OpSchema("com.microsoft:QEmbedLayerNormalization", 1)
          .Doc("EmbedLayerNormalization whose tables, gamma and beta are 8-bit codes.")
          .Input("input_ids", kInt32, "Rows of the words' table, [batch, tokens].")
          .OptionalInput("segment_ids", kInt32, "Rows of the segments' table, [batch, tokens].")
          .Input("word_embedding_quant", "T", "[words, width].")
          .Input("position_embedding_quant", "T", "[positions, width].")
          .OptionalInput("segment_embedding", "T", "[segments, width]; it goes with segment_ids.")
          .Input("gamma_quant", "T", "The factor after normalising, [width].")
          .Input("beta_quant", "T", "The shift after normalising, [width].")
          .OptionalInput("mask", kInt32, "1 for a token and 0 for padding, [batch, tokens].")
          .Output("layernorm_out", kFloat32, "[batch, tokens, width].")
          .Output("mask_index_out", kInt32,
                  "How many ones each row of the mask has; zeros without a mask.")
          .Attrs<QEmbedNormAttrs>()
          .Types("T", kInt8 | kUint8)
          .Amp(AmpPolicy::kForceFp32);
  const auto for_each_table = [&](std::string_view suffix, ParameterType type, const char* doc) {
    schema.Input(Format("word_embedding_{}", suffix), type, doc)
        .Input(Format("position_embedding_{}", suffix), type, doc)
        .OptionalInput(Format("segment_embedding_{}", suffix), type, doc)
        .Input(Format("gamma_{}", suffix), type, doc)
        .Input(Format("beta_{}", suffix), type, doc);
  };
  for_each_table("scale", kFloat32, "The step between codes; one number.");
  for_each_table("zero_point", "T", "The code of zero; one number.");
  registrar.Schema(schema);
}

}  // namespace lampo::ops::qlinear_embed_norm
