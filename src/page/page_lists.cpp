#include <algorithm>

#include "cluster/clusters.hpp"
#include "core/arrays.hpp"
#include "page/novel_rows.hpp"
#include "page/page.hpp"
#include "suggest/finding.hpp"
#include "suggest/suggestions.hpp"

namespace ulmus {
namespace {

constexpr Index grid_rows = 24;
constexpr Index max_doubts = 24;
// Well above the one in twenty that a label has beforehand.
constexpr double min_doubt = 0.2;
constexpr Index max_listed_hits = 5000;

// The class of every row that is not of the sought one, if there can be but one: the other of the
// data's two, or else "not" the sought one, while there is no further class.
std::optional<std::string> opposite_class(const std::string& sought,
                                          std::vector<std::string> classes, const Labels& first) {
  const bool is_binary = first.classes.size() == 2 && std::ranges::count(classes, sought) > 0;
  std::erase(classes, sought);
  std::string negation = "not " + sought;
  if (classes.empty()) return negation;
  if (classes.size() == 1 && (is_binary || classes[0] == negation)) return classes[0];
  return std::nullopt;
}

}  // namespace

// The unlabelled rows that are taken for the class, the surest first.
std::vector<Index> Page::surest_rows(Index k) const {
  std::vector<Index> rows = indices_where(n_rows(), [&](Index row) {
    return is_guessed_as(row, k) && !contents_.data.table.unreadable_rows.contains(row);
  });
  std::ranges::stable_sort(rows, std::greater(), [&](Index row) { return results_.all(row, k); });
  return rows;
}

Json Page::grid(const Json& request) {
  const Index k = class_positions({request.at("class").get<std::string>()}, labels_.classes)[0];
  std::vector<Index> rows = k < 0 ? std::vector<Index>() : surest_rows(k);
  std::erase_if(rows, [&](Index row) {
    return is_skip(log_.of(row)) || (question_ && question_->row == row) ||
           !std::ranges::binary_search(assignment_.own, row);
  });
  rows.resize(std::min(std::ssize(rows), grid_rows));
  return transformed(rows, [&](Index row) { return row_facts(row); });
}

// Positions in the review, of labels that are in doubt, and neither changed nor checked since.
std::vector<Index> Page::doubted() {
  const Review& review = standing_.review();
  std::vector<Index> positions;
  for (Index i = 0; i < std::ssize(review.rows) && review.doubts[i] >= min_doubt; ++i) {
    const Index row = review.rows[i];
    const Answer* answer = log_.find(row);
    if ((answer == nullptr || !answer->is_checked) &&
        !session_.answers().has_changed_since(snapshot_->answers, row)) {
      positions.push_back(i);
    }
  }
  return positions;
}

Json Page::doubts() {
  const Review& review = standing_.review();
  std::vector<Index> positions = doubted();
  positions.resize(std::min(std::ssize(positions), max_doubts));
  return transformed(positions, [&](Index i) {
    Json facts = row_facts(review.rows[i]);
    add_guesses(task(), review.suggested.row(i), {review.classes, review.thresholds}, facts);
    facts["doubt"] = review.doubts[i];
    return facts;
  });
}

// Those of a "class", with its labels first, or else of a "scope".
std::vector<Index> Page::rows_in_scope(const Json& request) const {
  const auto rows_where = [&](auto holds) { return indices_where(n_rows(), holds); };
  if (request.contains("class")) {
    const Index k = checked_class(request["class"]);
    std::vector<Index> rows = rows_where([&](Index row) { return has_name(labels_, row, k); });
    std::ranges::copy(surest_rows(k), std::back_inserter(rows));
    return rows;
  }
  const std::string scope = request.value("scope", "all");
  if (scope == "all") return all_indices(n_rows());
  if (scope == "unlabelled") return rows_where([&](Index row) { return !labels_.is_labeled(row); });
  if (scope == "novel") return open_novel_rows();
  if (scope != "answers" && scope != "notes") fail("there is no such scope");
  std::vector<Index> rows;
  for (const Answer& answer : log_.answers()) {
    if (scope == "notes" ? !answer.note.empty()
                         : !answer.label.empty() || answer.how.asked != Asked::given) {
      rows.push_back(answer.row);
    }
  }
  std::ranges::reverse(rows);
  return rows;
}

// None, unless they are enough for a class.
std::vector<Index> Page::open_novel_rows() const {
  std::vector<Index> rows = novel_rows_;
  std::erase_if(rows, [&](Index row) { return labels_.is_labeled(row); });
  return std::ssize(rows) < min_novel_rows ? std::vector<Index>() : rows;
}

// The scope's rows that suit a "query", perhaps in the order of their likeness to one row.
Json Page::search(const Json& request) {
  std::vector<Index> among = rows_in_scope(request);
  if (request.contains("like")) among = session_.nearest(checked_row(request["like"]), among);
  Hits hits =
      session_.search().hits(session_.context(), request.value("query", ""), std::move(among));
  hits.rows.resize(std::min(std::ssize(hits.rows), max_listed_hits));
  return {{"rows", hits.rows}, {"n_exact", hits.n_exact}, {"terms", hits.terms}};
}

// Of the scope's rows, perhaps in a given "count". Answers go on meanwhile.
Json Page::clusters(const Context& context, const Json& request,
                    std::unique_lock<std::mutex>& lock) {
  std::vector<Index> rows = rows_in_scope(request);
  std::ranges::sort(rows);
  rows = without(rows, rows_without_content(session_.rows().samples()));
  std::optional<Index> count;
  if (request.contains("count")) count = std::min(request["count"].get<Index>(), std::ssize(rows));
  if (!rows.empty() && count && *count < 1) fail("there must be a cluster");
  const Workspace& workspace = session_.rows().workspace(snapshot_ ? snapshot_->group : 0);
  lock.unlock();

  const Call call(context, session_.rows().options());
  const Samples& samples = session_.rows().samples();
  const std::vector<Cluster> found =
      request.value("scope", "") == "novel"
          ? novel_clusters(call.job(), samples, workspace, rows)
          : find_clusters(call.job(), samples, workspace, rows, count);
  return transformed(found, [](const Cluster& cluster) {
    return Json{{"rows", cluster.rows}, {"keywords", cluster.keywords}};
  });
}

// How the search for a "class" stands, and its next row. It may have a "description" and a
// "recall".
Json Page::finding(const Json& request) {
  Finding wanted = serving_.finding;
  const std::string& sought = wanted.sought = spelled(request.at("class"));
  wanted.description = request.value("description", "");
  wanted.recall = request.value("recall", wanted.recall);
  check_finding(task(), wanted, session_.rows().samples());
  std::vector<Reading> readings = readings_of(labels_, sought);
  const std::vector<Index> next =
      session_.likeliest(readings, search_words(wanted, readings), 1, {});
  const FindingProgress progress = session_.finding_progress(readings, wanted.recall);
  std::erase_if(readings, [&](const Reading& reading) { return reading.row >= n_rows(); });
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  return {{"class", sought},
          {"opposite", or_null(opposite_class(sought, labels_.classes, contents_.labels))},
          {"row", next.empty() ? Json() : row_facts(next[0])},
          {"found_at",
           indices_where(std::ssize(readings), [&](Index i) { return readings[i].is_found; })},
          {"n_read", progress.n_read},
          {"n_unread", progress.n_unread},
          {"remaining", or_null(progress.remaining)},
          {"most_remaining", progress.most_remaining},
          {"n_to_stop", progress.n_to_stop},
          {"may_stop", progress.may_stop},
          {"recall", wanted.recall}};
}

}  // namespace ulmus
