#include "page/page.hpp"

#include <algorithm>

#include "core/arrays.hpp"

namespace ulmus {
namespace {

// One question in four is drawn at random.
constexpr Index chosen_per_random = 3;
constexpr Index max_guesses = 9;
constexpr Index grid_rows = 24;
constexpr Index max_doubts = 24;
// Well above the one in twenty that a label has beforehand.
constexpr double min_doubt = 0.2;
constexpr Index confidence_levels = 4;

// The positions of the `count` largest values, the largest first.
std::vector<Index> largest(std::span<const double> values, Index count) {
  std::vector<Index> order = all_indices(std::ssize(values));
  count = std::min(count, std::ssize(order));
  std::ranges::partial_sort(order, order.begin() + count, {},
                            [&](Index k) { return std::pair(-values[k], k); });
  order.resize(count);
  return order;
}

}  // namespace

Page::Page(const Context& context, const DataFileContents& contents, const ReadOptions& read,
           const Options& options, AnswerLog& log, double accept)
    : contents_(contents),
      read_(read),
      log_(log),
      session_(context, contents.data.features.samples(), contents.labels, options),
      display_(contents.data, session_.rows().workspace(0).rows().map()),
      standing_(accept) {
  follow_log(transformed(log.answers(), &Answer::row));
  refresh();
}

Json Page::reply(const Json& request) {
  const std::scoped_lock lock(mutex_);
  const ThreadScope threads(session_.context());
  const std::string action = request.at("action");
  refresh();
  if (action == "answer" || action == "undo") {
    if (request.at("revision") != revision_)
      fail("another tab has answered since, so this answer was not saved");
    action == "undo" ? undo() : answer(request);
    return state({});
  }
  if (action == "state") return state(request);
  if (action == "grid") return grid(request);
  if (action == "doubts") return doubts();
  if (action == "row") return row_facts(checked_row(request.at("row")), true);
  fail("there is no such action");
}

Answers Page::answers() {
  const std::scoped_lock lock(mutex_);
  return session_.answers();
}

Index Page::checked_row(const Json& number) const {
  if (!number.is_number_integer() || number < 0 || number >= labels_.rows())
    fail("there is no such row");
  return number;
}

// Gives the rows their answers, or else the labels that they came with.
void Page::follow_log(const std::vector<Index>& rows) {
  const Labels& first = contents_.labels;
  for (const Index row : rows) {
    const Answer* answer = log_.find(row);
    std::optional<std::string> label;
    if (first.is_labeled(row)) label = first.classes[first.indices[row]];
    if (answer != nullptr && !answer->label.empty()) label = answer->label;
    session_.answer(row, label);
    // A label that came with the data keeps the way in which it was asked for.
    if (!first.is_labeled(row))
      session_.set_asked(row, answer != nullptr ? answer->asked : Asked::given);
  }
  ++revision_;
  ++version_;
  question_.reset();
  session_.refit_in_background(true);
}

void Page::refresh() {
  if (refreshed_ == version_) return;
  probabilities_ = session_.probabilities();
  labels_ = session_.answers().labels();
  refreshed_ = version_;
}

void Page::follow_refit() {
  const std::shared_ptr<const Snapshot> latest =
      session_.can_fit() ? session_.refitter().latest() : nullptr;
  if (latest == snapshot_) return;
  snapshot_ = latest;
  ++version_;
  latest ? standing_.update(*latest) : standing_.clear();
}

// A row that is answered again keeps the way in which it was first asked.
Asked Page::how_asked(Index row) const {
  if (const Answer* earlier = log_.find(row); earlier != nullptr && !earlier->label.empty())
    return earlier->asked == Asked::confirmed ? Asked::corrected : earlier->asked;
  if (question_ && question_->row["row"] == row) return question_->asked;
  return labels_.is_labeled(row) ? Asked::given : Asked::picked;
}

// "rows" and their "label", which is null to skip them. It may be one that "checks" a doubt, or
// that "confirms" or "corrects" the grid.
void Page::answer(const Json& request) {
  const Json& given = request.at("label");
  const std::string label =
      given.is_null() ? ""
                      : class_name(given, labels_.classes, read_, contents_.data.table.dialect);
  std::vector<Index> rows;
  std::vector<Answer> answers;
  for (const Json& number : request.at("rows")) {
    const Index row = checked_row(number);
    if (std::ranges::count(rows, row) > 0) continue;
    if (label.empty() && labels_.is_labeled(row)) fail("a row with a label cannot be skipped");
    Asked asked = how_asked(row);
    if (request.value("confirms", false)) asked = Asked::confirmed;
    if (request.value("corrects", false)) asked = Asked::corrected;
    rows.push_back(row);
    answers.push_back({row, label, asked, request.value("checks", false)});
  }
  if (rows.empty()) fail("no row is selected");
  if (!label.empty()) Answers(session_.answers()).set(rows[0], label);  // It may refuse the class.
  log_.add(answers);
  follow_log(rows);
}

void Page::undo() {
  const std::vector<Index> rows = log_.last_rows();
  const Answer last = rows.size() == 1 ? *log_.find(rows[0]) : Answer();
  log_.undo();
  follow_log(rows);
  refresh();
  if (is_question(last) && !labels_.is_labeled(last.row))
    question_ = {last.asked, row_facts(last.row, last.asked == Asked::chosen)};
}

std::optional<Page::Question> Page::next_question() {
  std::vector<Index> skipped;
  Index lead = 0;  // Of the chosen questions over their share.
  for (const Answer& answer : log_.answers()) {
    if (answer.label.empty()) {
      skipped.push_back(answer.row);
    } else if (is_question(answer)) {
      lead += answer.asked == Asked::chosen ? 1 : -chosen_per_random;
    }
  }
  const bool is_random = lead >= chosen_per_random;
  const std::vector<Index> rows =
      session_.suggest(1, is_random ? Selection::random : Selection::informative, skipped);
  if (rows.empty()) return std::nullopt;
  return Question{is_random ? Asked::random : Asked::chosen, row_facts(rows[0], !is_random)};
}

Json Page::row_facts(Index row, bool with_guesses) {
  Json facts = display_.of(row);
  facts["label"] = labels_.is_labeled(row) ? Json(labels_.classes[labels_.indices[row]]) : Json();
  Json& guesses = facts["guesses"] = Json::array();
  if (!with_guesses || !session_.can_fit() || labels_.is_labeled(row)) return facts;
  for (const Index k : largest(probabilities_.row(row), max_guesses))
    guesses.push_back({labels_.classes[k], probabilities_(row, k)});
  return facts;
}

// The "classes" in the order in which they came, and for each row its "shade" on the map: -1 for
// none, or else its class x 5 + the quarter that its confidence is in, or + 4 for a label.
Json Page::class_facts() {
  const std::vector<std::string> names = session_.answers().classes();
  const std::vector<Index> positions = class_positions(labels_.classes, names);
  std::vector<Index> n_labeled(names.size());
  std::vector<Index> n_predicted(names.size());
  std::vector<Index> shades(labels_.rows(), -1);
  const bool can_fit = session_.can_fit();
  for (Index row = 0; row < labels_.rows(); ++row) {
    const bool is_labeled = labels_.is_labeled(row);
    if (!is_labeled && !can_fit) continue;
    const Index best = argmax(probabilities_.row(row));
    const auto level = static_cast<Index>(confidence_levels * probabilities_(row, best));
    ++(is_labeled ? n_labeled : n_predicted)[positions[best]];
    shades[row] = positions[best] * (confidence_levels + 1) +
                  (is_labeled ? confidence_levels : std::min(level, confidence_levels - 1));
  }
  Json classes = Json::array();
  for (std::size_t k = 0; k < names.size(); ++k) {
    classes.push_back(
        {{"name", names[k]}, {"n_labeled", n_labeled[k]}, {"n_predicted", n_predicted[k]}});
  }
  return {{"classes", std::move(classes)}, {"shades", shades}};
}

// Null if the request has the present "version".
Json Page::state(const Json& request) {
  follow_refit();
  refresh();
  const std::string failure = session_.refitter().failure();
  const std::string version = fmt::format("{}{}", version_, failure.empty() ? "" : "!");
  if (request.contains("version") && request["version"] == version) return nullptr;
  if (!question_) question_ = next_question();

  Json facts = class_facts();
  facts.update(standing_.facts());
  const std::vector<Index> last = log_.last_rows();
  facts.update({
      {"revision", revision_},
      {"version", version},
      {"failure", failure},
      {"n_rows", labels_.rows()},
      {"n_labeled", session_.answers().n_labeled()},
      {"n_doubts", doubted().size()},
      {"can_fit", session_.can_fit()},
      {"is_fitted", snapshot_ && session_.answers().n_changed_since(snapshot_->answers) == 0},
      {"adds_classes", read_.classes.empty()},
      {"question", question_ ? question_->row : Json()},
      {"is_random", question_ && question_->asked == Asked::random},
      {"last", last.empty() ? Json() : Json{{"rows", last}, {"label", log_.find(last[0])->label}}},
  });
  return facts;
}

// The unlabelled rows that are surest to be of the request's "class".
Json Page::grid(const Json& request) {
  const Index k = class_positions({request.at("class").get<std::string>()}, labels_.classes)[0];
  Json rows = Json::array();
  if (k < 0 || !session_.can_fit()) return rows;
  std::vector<double> confidence(labels_.rows());
  for (Index row = 0; row < labels_.rows(); ++row) {
    if (!labels_.is_labeled(row) && argmax(probabilities_.row(row)) == k)
      confidence[row] = probabilities_(row, k);
  }
  for (const Answer& answer : log_.answers()) confidence[answer.row] = 0;
  for (const Index row : contents_.data.table.unreadable_rows) confidence[row] = 0;
  if (question_) confidence[question_->row["row"]] = 0;
  for (const Index row : largest(confidence, grid_rows)) {
    if (confidence[row] > 0) rows.push_back(row_facts(row, true));
  }
  return rows;
}

// Positions in the review, of labels that are in doubt, and neither changed nor checked since.
std::vector<Index> Page::doubted() {
  const Review& review = standing_.review();
  std::vector<Index> positions;
  for (Index i = 0; i < std::ssize(review.rows) && review.doubts[i] >= min_doubt; ++i) {
    const Index row = review.rows[i];
    const ClassTargets& tested = snapshot_->fit.given.classes();
    const Answer* answer = log_.find(row);
    if (labels_.is_labeled(row) && (answer == nullptr || !answer->is_checked) &&
        labels_.classes[labels_.indices[row]] == tested.names[tested.indices[row]]) {
      positions.push_back(i);
    }
  }
  return positions;
}

Json Page::doubts() {
  const Review& review = standing_.review();
  std::vector<Index> positions = doubted();
  positions.resize(std::min(std::ssize(positions), max_doubts));
  Json rows = Json::array();
  for (const Index i : positions) {
    Json& facts = rows.emplace_back(row_facts(review.rows[i], false));
    for (const Index k : largest(review.suggested.row(i), max_guesses))
      facts["guesses"].push_back({review.classes[k], review.suggested(i, k)});
    facts["doubt"] = review.doubts[i];
  }
  return rows;
}

}  // namespace ulmus
