#include <algorithm>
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
  if (column.drops_markup) entry["drops_markup"] = true;
  if (!column.boilerplate.empty()) entry["boilerplate"] = column.boilerplate;
  if (column.keeps_boilerplate) entry["keeps_boilerplate"] = true;
  if (column.reads_documents) entry["reads_documents"] = true;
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
  column.drops_markup = entry.value("drops_markup", false);
  column.boilerplate = entry.value("boilerplate", std::vector<std::uint64_t>());
  column.keeps_boilerplate = entry.value("keeps_boilerplate", false);
  column.reads_documents = entry.value("reads_documents", false);
  if (!std::ranges::is_sorted(column.boilerplate))
    fail_damaged_model("its hashes are out of order");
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
