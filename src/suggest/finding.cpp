#include "suggest/finding.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/arrays.hpp"
#include "core/capabilities.hpp"
#include "core/messages.hpp"
#include "core/targets.hpp"
#include "core/text.hpp"
#include "schema/columns/contents.hpp"
#include "suggest/remaining.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {
namespace {

constexpr double significance = 0.05;

// The last screened rows, from just after some find.
struct TrailingRun {
  Index n_read;
  Index n_found;
};

// For each number of finds, the longest run that has it, as that one rules out the most.
std::vector<TrailingRun> trailing_runs(std::span<const Reading> read) {
  std::vector<TrailingRun> runs{{0, 0}};
  for (const Reading& reading : std::views::reverse(read)) {
    if (!reading.is_screened) continue;
    if (reading.is_found) runs.push_back({runs.back().n_read, runs.back().n_found + 1});
    ++runs.back().n_read;
  }
  return runs;
}

// The logarithms of 0!, 1! and so on.
std::vector<double> log_factorials(Index last) {
  std::vector<double> logs(last + 1);
  for (Index k = 2; k <= last; ++k) logs[k] = logs[k - 1] + std::log(static_cast<double>(k));
  return logs;
}

// The most rows that may remain, by the test in the header. The chance falls as they grow.
Index most_remaining(const std::vector<TrailingRun>& runs, Index n_unread) {
  const std::vector<double> logs = log_factorials(n_unread + runs.back().n_read);
  const auto log_ways = [&](Index n, Index k) { return logs[n] - logs[k] - logs[n - k]; };
  const auto is_ruled_out = [&](TrailingRun run, Index remaining) {
    const Index n_sought = run.n_found + remaining;
    const double all_ways = log_ways(run.n_read + n_unread, n_sought);
    double chance = 0;
    for (Index k = run.n_found; k >= 0 && n_sought - k <= n_unread && chance < significance; --k)
      chance += std::exp(log_ways(run.n_read, k) + log_ways(n_unread, n_sought - k) - all_ways);
    return chance < significance;
  };
  Index most = n_unread;
  for (const TrailingRun run : runs) {
    if (!is_ruled_out(run, most)) continue;
    for (Index possible = 0; possible < most;) {
      const Index middle = (possible + most + 1) / 2;
      if (is_ruled_out(run, middle)) {
        most = middle - 1;
      } else {
        possible = middle;
      }
    }
  }
  return most;
}

bool is_read_for(const std::string& key, const Labels& labels, Index row) {
  return labels.is_labeled(row) ||
         (!labels.provenance.empty() &&
          std::ranges::count(labels.provenance[row].ruled_out, key, spelling_key) > 0);
}

// 0 unless the row was screened in that search.
Index turn_in(Index search, const Labels& labels, Index row) {
  if (labels.provenance.empty()) return 0;
  const std::vector<SearchTurn>& screenings = labels.provenance[row].screenings;
  const auto found = std::ranges::find(screenings, search, &SearchTurn::search);
  return found == screenings.end() ? 0 : found->turn;
}

// Sheets tell searches apart by this, and a spreadsheet leaves six digits as they are.
Index search_number(const std::string& sought) {
  return static_cast<Index>(100'000 + stable_hash(spelling_key(sought)) % 900'000);
}

}  // namespace

FindingProgress progress_of(std::span<const Reading> read, Index n_unread, double recall) {
  FindingProgress progress{.n_read = std::ssize(read),
                           .n_found = std::ranges::count_if(read, &Reading::is_found),
                           .n_unread = n_unread};
  const std::vector<TrailingRun> runs = trailing_runs(read);
  progress.most_remaining = most_remaining(runs, progress.n_unread);
  const auto suffices = [&](Index most) {
    return most == 0 || ratio(progress.n_found, progress.n_found + most) >= recall;
  };
  progress.may_stop = suffices(progress.most_remaining);
  if (!progress.may_stop) {
    const std::vector<Index> counts = all_indices(n_unread);
    const auto enough = std::ranges::partition_point(counts, [&](Index n_misses) {
      std::vector<TrailingRun> longer = runs;
      for (TrailingRun& run : longer) run.n_read += n_misses;
      return !suffices(most_remaining(longer, n_unread - n_misses));
    });
    progress.n_to_stop = enough - counts.begin();
  }
  if (const std::optional<double> remaining = estimate_remaining(read, n_unread))
    progress.remaining = std::min(*remaining, static_cast<double>(progress.most_remaining));
  return progress;
}

FindingProgress own_progress(const Samples& samples, Index n_rows, std::span<const Reading> read,
                             double recall) {
  std::vector<bool> is_unread(samples.rows(), true);
  for (const Reading& reading : read) is_unread[reading.row] = false;
  for (const Index row : rows_without_content(samples)) is_unread[row] = false;
  std::vector<Reading> own(read.begin(), read.end());
  std::erase_if(own, [&](const Reading& reading) { return reading.row >= n_rows; });
  return progress_of(own, std::count(is_unread.begin(), is_unread.begin() + n_rows, true), recall);
}

void check_finding(Task task, const Finding& finding, const Samples& samples) {
  require_support(task, "find");
  refuse(spelling_key(finding.sought).empty(), "{} needs the name of a class", option("find"));
  refuse(!(finding.recall > 0 && finding.recall <= 1),
         "{} is {}; it must be above 0 and at most 1, such as 0.95", option("recall"),
         finding.recall);
  refuse(!finding.description.empty() &&
             std::ranges::count(samples.columns(), ColumnKind::text, &Column::kind) == 0,
         "{} needs a column of free text; label a row of the class instead", option("description"));
}

std::vector<Reading> readings_of(const Labels& labels, const std::string& sought) {
  const Index search = search_number(sought);
  const std::string key = spelling_key(sought);
  const Index position =
      std::ranges::find(labels.classes, key, spelling_key) - labels.classes.begin();
  std::vector<Index> rows =
      indices_where(labels.rows(), [&](Index row) { return is_read_for(key, labels, row); });
  std::ranges::stable_sort(rows, {}, [&](Index row) { return turn_in(search, labels, row); });
  return transformed(rows, [&](Index row) {
    return Reading{row, has_name(labels, row, position), turn_in(search, labels, row) > 0};
  });
}

std::vector<Provenance> next_turns(const Labels& labels, const std::string& sought, Index count) {
  const Index search = search_number(sought);
  const std::vector<Reading> read = readings_of(labels, sought);
  const Index last = read.empty() ? 0 : turn_in(search, labels, read.back().row);
  return transformed(all_indices(count), [&](Index k) {
    return Provenance{.asked = Asked::screened, .screenings = {{search, last + 1 + k}}};
  });
}

void rename_search(const std::string& old, const std::string& name, Provenance& row) {
  for (SearchTurn& screening : row.screenings) {
    if (screening.search == search_number(old)) screening.search = search_number(name);
  }
  for (std::string& ruled_out : row.ruled_out) {
    if (spelling_key(ruled_out) == spelling_key(old)) ruled_out = name;
  }
}

void forget_search(const std::string& sought, Provenance& row) {
  std::erase_if(row.screenings,
                [&](SearchTurn one) { return one.search == search_number(sought); });
  std::erase_if(row.ruled_out, [&](const std::string& name) {
    return spelling_key(name) == spelling_key(sought);
  });
}

std::string search_words(const Finding& finding, std::span<const Reading> read) {
  const bool has_more =
      !finding.description.empty() || std::ranges::any_of(read, &Reading::is_found);
  return has_more ? finding.description : class_words(finding.sought);
}

}  // namespace ulmus
