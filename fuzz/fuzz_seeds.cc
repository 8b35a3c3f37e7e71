// Writes the fuzz targets' first inputs, from the corpus and with Lampo's own writers.
//
//   fuzz_seeds FOLDER [TARGET...]
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <string>

#include "fuzz/harness.h"
#include "lampo/base/format.h"
#include "lampo/base/mapped_file.h"
#include "lampo/cache/encoding.h"
#include "lampo/cache/entry.h"
#include "lampo/cache/seal.h"
#include "lampo/proto/data_reference.h"
#include "lampo/proto/file_format.h"
#include "lampo/proto/messages.h"
#include "lampo/proto/wire.h"
#include "lampo/runtime/session.h"
#include "lampo/tensor/npy.h"
#include "lampo/tensor/npz.h"
#include "lampo/tensor/tensor_proto.h"
#include "lampo/tensor/value_file.h"
#include "lampo/testing/test_case.h"

namespace lampo::fuzz {
namespace {

constexpr size_t kLargestSeed = 16 << 10;
constexpr int64_t kMostInputElements = 8 << 10;

// What Lampo only reads, or writes only in its command line.
constexpr const char* kTables[] = {
    "x[0],x[1],x[2]\n1,2.5,-3e2\n4,nan,6\n",
    "\xEF\xBB\xBFTitle\r\n\r\na;b;c\r\n1;\"say \"\"a;b\"\"\";true\r\n2,0;y;FALSE\r\n",
    "sep=\t\n1\t2\t3\t4\n1.234,5\t6\t7\t8\n",
    "[[1, 2.5, -3e2], [NaN, Infinity, 6]] // two rows",
    R"({"a": 1.5, "b\u00e9": 2})",
    R"([{"1": 0.5, "2": 0.25}])",
    R"([["a"], [true], null, 18446744073709551615])"};

std::string Joined(const std::vector<Bytes>& pieces) {
  std::string whole;
  for (const Bytes& piece : pieces) whole += piece.view();
  return whole;
}

class SeedWriter {
 public:
  SeedWriter(std::filesystem::path folder, std::set<std::string> targets)
      : folder_(std::move(folder)), targets_(std::move(targets)) {
    for (const char* table : kTables) Write("arrays", Format("table{}", ++tables_), table);
  }

  void Add(const TestCase& test) {
    if (test.input_elements > kMostInputElements) return;
    const BuiltCase built = test.build_inputs ? test.build_inputs() : test.build();
    std::string name = test.name;
    std::replace(name.begin(), name.end(), '/', '_');
    const std::vector<Value>& inputs = built.data_sets.front().inputs;
    ModelProto model = *built.model;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const std::string& input = *model.graph->input[i].name;
      if (inputs[i].is_tensor()) {
        model.graph.Mutable().initializer.push_back(TensorToProto(inputs[i].tensor(), input));
      }
      AddValue(inputs[i]);
    }
    Write("run", name, SerializeMessage(model));
    // The parsers need variety in the messages, and not in the operators.
    if (++cases_of_[test.tag] > 1 && model.functions.empty()) return;
    AddFormats(name, model);
    if (Wants("cache")) Accepts([&] { AddCacheRecords(name, *built.model); });
  }

 private:
  bool Wants(const std::string& target) const {
    return targets_.empty() || targets_.contains(target);
  }

  void Write(const std::string& target, const std::string& name, std::string_view contents) const {
    if (!Wants(target) || contents.size() > kLargestSeed) return;
    std::filesystem::create_directories(folder_ / target);
    std::ofstream(folder_ / target / name) << contents;
  }

  void AddValue(const Value& value) {
    const std::string name = Format("{}-{}", value.type(), value.tensor().rank());
    if (value.tensor().size() > 32 || !values_.insert(name).second) return;
    Write("arrays", name + ".pb", EncodeValue(value, "x"));
    if (!value.is_tensor()) return;
    Write("arrays", name + ".npy", Joined(EncodeNpy(value.tensor())));
    const NamedTensor arrays[] = {{"a", value.tensor()}, {"b", Tensor::Scalar(1)}};
    Write("arrays", name + ".npz", Joined(EncodeNpz(arrays)));
  }

  void AddFormats(const std::string& name, ModelProto model) const {
    if (!model.graph->initializer.empty() && name.size() % 4 == 0) {
      TensorProto& tensor = model.graph.Mutable().initializer.back();
      tensor.raw_data.reset();
      detail::WriteDataReference({"weights/a.data", 16, 32}, tensor);
    }
    Write("binary", name, SerializeMessage(model));
    for (const FileFormat format :
         {FileFormat::kOnnxText, FileFormat::kTextProto, FileFormat::kJson}) {
      Accepts([&] {
        Write("text", Format("{}.{}", name, format),
              EncodeMessageAs(format, ModelProto::kType, model));
      });
    }
  }

  void AddCacheRecords(const std::string& name, ModelProto model) const {
    // Symbols give the entry expressions and guards.
    for (ValueInfoProto& input : model.graph.Mutable().input) {
      if (input.type->tensor_type->shape->dim.empty()) continue;
      for (auto& dim : input.type.Mutable().tensor_type.Mutable().shape.Mutable().dim) dim = {};
    }
    const std::string source = SerializeMessage(model);
    const std::filesystem::path scratch = folder_ / "entries";
    const std::string path = Session(std::move(model), {.cache_dir = scratch}).cache_status().path;
    const auto write = [&](CacheRecord record, std::string_view contents) {
      Write("cache", Format("{}.{}", name, static_cast<int>(record)),
            static_cast<char>(record) + std::string(contents));
    };
    write(kWholeEntry, MapFile(path).view());
    write(kSealBody, cache::Decoder(MapFile(cache::SealPathFor(path))).Piece().view());
    const std::string size = {static_cast<char>(source.size()),
                              static_cast<char>(source.size() >> 8)};
    write(kGraphText,
          size + source + std::string(cache::Entry(path).index().graphs[0].text.view()));
    std::filesystem::remove_all(scratch);
  }

  std::filesystem::path folder_;
  std::set<std::string> targets_;
  std::map<std::string, int> cases_of_;
  std::set<std::string> values_;
  int tables_ = 0;
};

}  // namespace
}  // namespace lampo::fuzz

int main(int argc, char** argv) {
  lampo::fuzz::Require(argc > 1, "name a folder");
  lampo::fuzz::SeedWriter writer(argv[1], {argv + 2, argv + argc});
  for (const lampo::TestCase& test : lampo::CollectTestCases()) writer.Add(test);
}
