#include "page/guidance.hpp"

#include <nlohmann/json.hpp>

#include "core/files.hpp"
#include "core/messages.hpp"

namespace ulmus {

Guidance::Guidance(const std::filesystem::path& sheet)
    : path_(std::filesystem::path(sheet).replace_extension(".guidance.json")) {
  if (!exists(path_)) return;
  try {
    nlohmann::json::parse(read_file(path_)).get_to(lines_);
  } catch (const nlohmann::json::exception&) {
    fail_at({.file = path_.string()}, phrase("it is not a JSON object with a text for each class"),
            {phrase("correct it"), phrase("remove it")});
  }
}

std::string Guidance::of(const std::string& name) const {
  const auto found = lines_.find(name);
  return found == lines_.end() ? "" : found->second;
}

void Guidance::set(const std::string& name, const std::string& line) {
  std::map<std::string, std::string> next = lines_;
  next[name] = line;
  if (line.empty()) next.erase(name);
  if (next == lines_) return;
  write_file(path_, nlohmann::json(next).dump(2) + "\n");
  lines_ = std::move(next);
}

}  // namespace ulmus
