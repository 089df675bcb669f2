#include <memory>
#include <vector>

#include "core/limits.hpp"
#include "features/content_map.hpp"
#include "model/stored_parts.hpp"

namespace ulmus {

void write_content_map(const Column& column, const std::string& prefix, Json& entry,
                       TensorWriter& file) {
  const ContentMap& map = *column.content_map;
  const std::vector<std::int32_t>& buckets = map.ngrams->buckets;
  entry["encoder"] = column.encoder;
  entry["fingerprint"] = column.fingerprint;
  if (column.white > 0) entry["white"] = column.white;
  entry["encoder_width"] = map.encoder_width;
  entry["ngrams"] = buckets.size();
  entry["ngram_weight"] = map.ngram_weight;
  if (buckets.empty()) return;
  file.add(prefix + ".buckets", std::vector<double>(buckets.begin(), buckets.end()));
  file.add(prefix + ".directions", map.ngrams->directions);
}

void read_content_map(const Json& entry, const std::string& prefix, const TensorReader& file,
                      Column& column) {
  column.encoder = entry.at("encoder");
  column.fingerprint = entry.at("fingerprint");
  column.white = entry.value("white", 0.0);
  Ngrams ngrams;
  if (const Index count = stored_count(entry.at("ngrams")); count > 0) {
    for (const double bucket : file.vector(prefix + ".buckets", count)) {
      if (bucket < 0 || bucket >= ngram_buckets) fail_damaged_model("an n-gram is out of range");
      ngrams.buckets.push_back(static_cast<std::int32_t>(bucket));
    }
    ngrams.directions = file.matrix<float>(prefix + ".directions", count);
  }
  const ContentMap map{stored_count(entry.at("encoder_width")),
                       std::make_shared<const Ngrams>(std::move(ngrams)), entry.at("ngram_weight")};
  if (map.encoder_width > max_columns || map.ngram_weight < 0 || map.ngram_weight > 1)
    fail_damaged_model("an embedding is out of range");
  column.content_map = std::make_shared<const ContentMap>(map);
}

}  // namespace ulmus
