// The summary of a run, for programs. docs/trust.md describes its fields.
#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/messages.hpp"
#include "ulmus/trust.hpp"

namespace ulmus {

void write_summary(const std::filesystem::path& path, const Overview& overview,
                   const Summary& summary) {
  using Fields = nlohmann::ordered_json;
  Fields fields{{"estimate", nullptr},
                {"shares", Fields::object()},
                {"outlier_share", overview.outlier_share},
                {"warnings", warning_texts(summary)}};
  if (const std::optional<Estimate>& estimate = overview.estimate) {
    fields["estimate"] = {{"score", estimate->score},
                          {"interval", estimate->interval},
                          {"baseline", estimate->baseline},
                          {"n_held_out", estimate->n_held_out},
                          {"beats_guessing", estimate->beats_guessing}};
  }
  for (const auto& [name, share, interval, recall] : overview.classes) {
    fields["shares"][name] = {
        {"share", share}, {"interval", interval}, {"recall", recall ? Fields(*recall) : Fields()}};
  }
  write_file(path, fields.dump(2, ' ', true, Fields::error_handler_t::replace) + '\n');
}

}  // namespace ulmus
