#include "suggest/finding_round.hpp"

#include <algorithm>

#include "core/earlier_rows.hpp"
#include "core/text.hpp"
#include "fit/recipes.hpp"
#include "suggest/finder.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {
namespace {

void tell_progress(const Job& job, const Finding& finding, const FindingProgress& progress) {
  job.note("Found {} of {} among the {} read; {} unread.", counted(progress.n_found, "row"),
           shown(finding.sought), progress.n_read, progress.n_unread);
  if (progress.remaining && progress.n_unread > 0)
    job.note("About {:.0f} more may remain.", *progress.remaining);
  const std::string recall = rounded_text(100 * finding.recall, 4);
  if (progress.may_stop) {
    job.note("You may stop: at least {}% are found, as at most {} remain (at 95% confidence).",
             recall, progress.most_remaining);
  } else {
    job.note("Read on: it takes another {} without a find to show that {}% are found.",
             counted(progress.n_to_stop, "row"), recall);
  }
}

}  // namespace

LikeliestRows finding_round(const Job& job, const Samples& samples, const Labels& labels,
                            Index count, const Finding& finding) {
  const FitInputs inputs = checked_inputs(job, samples, labels, nullptr);
  const std::vector<Reading> read = readings_of(labels, finding.sought);
  const std::vector<Samples> groups = column_groups(inputs.samples);
  Workspaces workspaces;
  Finder finder(job, groups, [&](Index group) -> const Workspace& {
    return workspaces.of(job, groups[group], {inputs.targets}, usual_inputs);
  });

  LikeliestRows result{.progress =
                           own_progress(samples, count_own_rows(labels), read, finding.recall)};
  const std::string words = search_words(finding, read);
  std::vector<Index>& rows = result.suggestions.rows;
  std::vector<Index> passed = rows_without_content(samples);
  std::ranges::copy(earlier_rows(labels), std::back_inserter(passed));
  rows = finder.likeliest(job, read, words, count, passed);
  result.suggestions.provenance = next_turns(labels, finding.sought, std::ssize(rows));
  if (std::ranges::none_of(read, &Reading::is_found) && !finder.searches_by(words)) {
    job.warn("no row is labelled {}, and there are no words to search by, so the order is random",
             shown(finding.sought));
  }
  tell_progress(job, finding, result.progress);
  return result;
}

}  // namespace ulmus
