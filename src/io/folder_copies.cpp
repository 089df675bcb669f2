#include "io/folder_copies.hpp"

#include <cerrno>
#include <fstream>
#include <map>
#include <set>
#include <utility>

#include "core/execution.hpp"
#include "core/file_access.hpp"
#include "core/files.hpp"
#include "core/messages.hpp"
#include "core/temporary_name.hpp"
#include "core/text.hpp"
#include "io/folder_files.hpp"
#include "io/folder_names.hpp"
#include "io/predicted_copies.hpp"
#include "ulmus/folders.hpp"

namespace ulmus {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void refuse_folder(const fs::path& path, const Phrase& cause, const Phrase& advice) {
  fail({MessageCode::bad_option, Place{.file = path.string()}, cause, {advice}});
}

template <class Visit>
void visit_blocks(const fs::path& path, Visit visit) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 16U, '\0');
  while (file.read(block.data(), std::ssize(block)).gcount() > 0)
    visit(std::string_view(block.data(), file.gcount()));
  if (!file.eof()) fail_at({.file = path.string()}, "cannot read all of it");
}

bool can_copy(const fs::path& path) {
  std::error_code unknown;
  return is_regular_file(path, unknown) && os::can_read(path);
}

// Without the numbers that tell files of one name apart.
std::string unnumbered_name(const fs::path& path) {
  std::string stem = path.stem().string();
  for (auto open = stem.rfind(" ("); open != std::string::npos; open = stem.rfind(" (")) {
    if (!stem.ends_with(')') || !parse_index(stem.substr(open + 2, stem.size() - open - 3))) break;
    stem.resize(open);
  }
  return stem + path.extension().string();
}

// The files in the output's subfolders, found by name and content. Each stands for one copy.
class EarlierCopies {
 public:
  EarlierCopies(const fs::path& input, const std::vector<SortedFile>& files,
                const fs::path& output) {
    std::set<std::string> wanted;
    for (const SortedFile& file : files) wanted.insert(unnumbered_name(file.path));
    std::error_code unknown;
    for (const fs::path& folder : fs::directory_iterator(output, unknown)) {
      if (os::is_link(folder) || os::is_within(folder, input)) continue;
      for (const fs::path& path : fs::directory_iterator(folder, unknown)) {
        if (!wanted.contains(unnumbered_name(path)) || !can_copy(path)) continue;
        folders_[unnumbered_name(path)][content_hash(path)].insert(folder.filename().string());
      }
    }
  }

  // The subfolders with a copy of `source` that no file has claimed; null if there never was one.
  std::multiset<std::string>* folders_of(const fs::path& source) {
    const auto named = folders_.find(unnumbered_name(source));
    return named == folders_.end() ? nullptr : &named->second[content_hash(source)];
  }

 private:
  static std::uint64_t content_hash(const fs::path& path) {
    std::string hashes;
    visit_blocks(path, [&](std::string_view block) {
      hashes += fmt::format("{:016x}", std::hash<std::string_view>()(block));
    });
    return stable_hash(hashes);
  }

  std::map<std::string, std::map<std::uint64_t, std::multiset<std::string>>> folders_;
};

// Takes from each file the folders that it is in already, or all if it is in another. Returns the
// number of the former.
Index leave_out_earlier(const fs::path& input, std::vector<SortedFile>& files,
                        const fs::path& output, Summary& summary) {
  EarlierCopies earlier(input, files, output);
  std::vector<std::multiset<std::string>*> copies;
  Index n_present = 0;
  for (SortedFile& file : files) {
    auto* folders = copies.emplace_back(earlier.folders_of(input / file.path));
    if (folders == nullptr) continue;
    n_present += static_cast<Index>(std::erase_if(file.folders, [&](const std::string& folder) {
      return !folders->extract(folder).empty();
    }));
  }
  std::vector<std::string> elsewhere;
  for (std::size_t k = 0; k < files.size(); ++k) {
    if (copies[k] == nullptr || copies[k]->empty()) continue;
    const fs::path folder = copies[k]->extract(copies[k]->begin()).value();
    elsewhere.push_back((folder / files[k].path.filename()).generic_string());
    files[k].folders.clear();
  }
  if (!elsewhere.empty()) {
    warn(summary, {.file = output.string()},
         phrase("it already has {} in another subfolder than this run gives, left there and not "
                "copied again: {}",
                counted(std::ssize(elsewhere), "file"), shown_list(elsewhere)),
         {phrase("to sort anew, remove such copies"), phrase("name a new folder")});
  }
  return n_present;
}

void check_subfolder(const fs::path& folder, const fs::path& input) {
  const Phrase advice = phrase("name a new folder for the output");
  std::error_code missing;
  const fs::file_status status = symlink_status(folder, missing);
  if (os::is_link(folder))
    refuse_folder(folder, phrase("it is a link, which may lead outside the output"), advice);
  if (exists(status) && !is_directory(status))
    refuse_folder(folder, phrase("it is a file, where a class needs its folder"), advice);
  if (os::is_within(folder, input))
    refuse_folder(folder, phrase("it is the input, and cannot also take a class's copies"), advice);
}

void make_folder(const fs::path& folder, const fs::path& input) {
  if (!os::make_folder(folder, allowed_for_copy(input, {})) && errno != EEXIST)
    fail_system(folder, "write");
}

// The copy gets its name only once it is whole. Returns the name.
fs::path copy_into(const fs::path& input, const fs::path& path, const fs::path& folder) {
  const fs::path source = input / path;
  const TemporaryName temporary(folder);
  const fs::perms owners = fs::perms::owner_read | fs::perms::owner_write;
  const fs::perms wanted =
      (fs::status(source).permissions() & os::anyone_reads_and_writes) | owners;
  {
    const os::Descriptor copy = os::open_file(temporary.path(), os::Opening::create,
                                              wanted & allowed_for_copy(input, path));
    const std::optional<os::FileStatus> made = copy ? os::status_of(copy.get()) : std::nullopt;
    if (!made) fail_system(folder, "write");
    // Its group is known only now, while it is still empty.
    os::set_permissions(copy, made->permissions & allowed_for_copy(input, path, made->group));
    visit_blocks(source, [&](std::string_view block) {
      if (!os::write_all(copy, block)) fail_system(folder, "write");
    });
  }
  std::error_code keeps_no_times;
  last_write_time(temporary.path(), last_write_time(source), keeps_no_times);
  return rename_to_free_name(temporary.path(), folder / path.filename()).filename();
}

}  // namespace

bool names_folder(const fs::path& output) {
  std::error_code missing;
  return output.generic_string().ends_with('/') || (output != "-" && is_directory(output, missing));
}

void check_output_folder(const fs::path& output, const std::string& source) {
  const ReadOptions usual;
  std::error_code missing;
  if (source == "-" || !fs::is_directory(source, missing) ||
      holds_parquet_parts(Source(source, "", usual))) {
    refuse_folder(
        output,
        phrase("a folder takes copies of files, and {} is no folder of images or documents",
               shown(source)),
        phrase("name a file, such as labelled.csv"));
  }
  if (os::is_within(output, source)) {
    refuse_folder(output, phrase("it is within the input, where a later run would read the copies"),
                  phrase("name a folder outside {}", shown(source)));
  }
  // Only the folder itself is made, as only a file would be.
  const fs::path whole = os::normal_path(output / "").parent_path();
  const fs::path written = exists(symlink_status(whole, missing)) ? whole : whole.parent_path();
  if (!os::can_write(written / "")) fail_system(output, "write");
}

void copy_into_folders(const Context& context, const fs::path& input, std::vector<SortedFile> files,
                       const fs::path& output, Summary& summary) {
  std::vector<std::string> lost;
  for (const SortedFile& file : std::exchange(files, {})) {
    if (can_copy(input / file.path)) {
      files.push_back(file);
    } else {
      lost.push_back(file.path.generic_string());
    }
  }
  std::set<std::string> folders;
  for (const SortedFile& file : files) folders.insert(file.folders.begin(), file.folders.end());
  for (const std::string& folder : folders) check_subfolder(output / folder, input);
  const Index n_present = leave_out_earlier(input, files, output, summary);
  if (!lost.empty())
    warn(summary, {}, phrase("there is no copy of what cannot be opened: {}", shown_list(lost)));

  make_folder(output, input);
  std::map<std::string, Index> counts;
  Index n_copied = 0;
  Progress progress(context, "Copying", std::ssize(files));
  for (const SortedFile& file : files) {
    for (const std::string& folder : file.folders) {
      if (++counts[folder] == 1) make_folder(output / folder, input);
      const fs::path name = copy_into(input, file.path, output / folder);
      if (file.is_predicted && !record_predicted_copy(output, folder / name))
        fail_system(output, "write");
    }
    n_copied += file.folders.empty() ? 0 : 1;
    progress.advance();
  }
  std::string text = fmt::format("Copied {} into {}", counted(n_copied, "file"),
                                 counted(std::ssize(counts), "subfolder"));
  text += " of " + printable(output.string());
  for (const char* folder : {unsure_folder, untagged_folder, unreadable_folder}) {
    if (counts.contains(folder))
      text += fmt::format(", {} of them into {}", counts[folder], folder);
  }
  if (n_present > 0) text += fmt::format("; it had {} already", n_present);
  note(summary, "{}.", text);
}

}  // namespace ulmus
