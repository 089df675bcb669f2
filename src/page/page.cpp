#include "page/page.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/earlier_rows.hpp"
#include "core/text.hpp"
#include "page/novel_rows.hpp"
#include "suggest/suggestions.hpp"
#include "trust/acceptance.hpp"

namespace ulmus {
namespace {

// One question in four is drawn at random.
constexpr Index chosen_per_random = 3;
constexpr Index max_guesses = 9;
constexpr Index confidence_levels = 4;

}  // namespace

Json guess_facts(std::span<const double> probabilities, const std::vector<std::string>& classes) {
  std::vector<Index> order = largest_first(probabilities);
  order.resize(std::min(std::ssize(order), max_guesses));
  return transformed(order, [&](Index k) { return Json::array({classes[k], probabilities[k]}); });
}

Page::Page(const Context& context, const DataFileContents& contents, const ReadOptions& read,
           const Options& options, AnswerLog& log, const ServeOptions& serving,
           const Assignment& assignment)
    : contents_(contents),
      read_(read),
      serving_(serving),
      assignment_(assignment),
      log_(log),
      guidance_(serving.answers),
      session_(context, contents.data.features.samples(), contents.labels, options,
               NewClasses::allowed,
               [this](Index row, Index j) { return display_.cell_text(row, j); }),
      display_(contents.data, session_.rows().workspace(0).rows().map()),
      standing_(serving.accept),
      places_(contents.labels.classes),
      class_order_(places_) {
  if (read.classes.empty()) {
    for (const std::string& name : contents.labels.classes) session_.let_go(name);
  }
  follow_log(transformed(log.answers(), &Answer::row));
  refresh();
}

Json Page::reply(const Json& request) {
  const ThreadScope threads(session_.context());
  const std::string action = request.at("action");
  if (action == "prepare") {
    session_.search().prepare(session_.context());
    return nullptr;
  }
  std::unique_lock lock(mutex_);
  refresh();
  if (edit(action, request)) return state({});
  if (action == "state") return state(request);
  if (action == "grid") return grid(request);
  if (action == "doubts") return doubts();
  if (action == "search") return search(request);
  if (action == "clusters") return clusters(request, lock);
  if (action == "finding") return finding(request);
  if (action == "row") return row_facts(checked_row(request.at("row")));
  if (action == "rows")
    return transformed(checked_rows(request.at("rows")), [&](Index row) { return row_facts(row); });
  fail("there is no such action");
}

Answers Page::answers() {
  const std::scoped_lock lock(mutex_);
  return session_.answers();
}

std::vector<OutputColumn> Page::note_columns() {
  const std::scoped_lock lock(mutex_);
  OutputColumn notes{"ulmus_note", std::vector<std::string>(n_rows())};
  for (const Answer& answer : log_.answers()) notes.texts[answer.row] = answer.note;
  if (std::ranges::all_of(notes.texts, &std::string::empty)) return {};
  return {std::move(notes)};
}

Index Page::checked_row(const Json& number) const {
  if (!number.is_number_integer() || number < 0 || number >= n_rows()) fail("there is no such row");
  return number;
}

// Each of them once.
std::vector<Index> Page::checked_rows(const Json& numbers) const {
  std::vector<Index> rows;
  std::set<Index> seen;
  for (const Json& number : numbers) {
    if (const Index row = checked_row(number); seen.insert(row).second) rows.push_back(row);
  }
  return rows;
}

Index Page::checked_class(const Json& name) const {
  const Index k = class_positions({name.get<std::string>()}, labels_.classes)[0];
  if (k < 0) fail("there is no class {}", shown(name.get<std::string>()));
  return k;
}

std::string Page::spelled(const std::string& name) const {
  return class_name(name, labels_.classes, read_, contents_.data.table.dialect);
}

// Gives the rows their answers, or else the labels that they came with.
void Page::follow_log(const std::vector<Index>& rows) {
  const Labels& first = contents_.labels;
  // A class has to go before another spelling of it can come.
  for (const Index row : rows) session_.answer(row, std::nullopt);
  for (const Index row : rows) {
    const Answer* answer = log_.find(row);
    std::optional<std::string> label;
    if (first.is_labeled(row)) label = first.classes[first.indices[row]];
    if (answer != nullptr && !answer->label.empty()) label = answer->label;
    session_.answer(row, label);
    // A label that came with the data keeps the way in which it was asked for.
    if (!first.is_labeled(row)) session_.set_asked(row, label ? answer->asked : Asked::given);
  }
  follow_classes();
  for (const Index row : rows) {
    if (!first.is_labeled(row)) session_.set_ruled_out(row, {});
  }
  const SoughtClasses sought = sought_classes(class_order_);
  for (const Answer& answer : log_.answers()) {
    if (!answer.screenings.empty()) session_.set_ruled_out(answer.row, ruled_out(answer, sought));
  }
  ++revision_;
  ++version_;
  question_.reset();
  session_.refit_in_background(true);
}

// A class's key and colour follow its place, so a new name takes that of the old one, and a class
// that an undo brings back has its own again.
void Page::follow_classes() {
  const std::vector<std::string> present = session_.answers().classes();
  const auto lacking_in = [](const std::vector<std::string>& names) {
    return [&](const std::string& name) { return std::ranges::count(names, name) == 0; };
  };
  const auto gone = std::ranges::find_if(class_order_, lacking_in(present));
  const bool is_renamed = gone != class_order_.end() && present.size() == class_order_.size();
  auto place = is_renamed ? std::ranges::find(places_, *gone) : places_.end();
  for (const std::string& name : present) {
    if (lacking_in(places_)(name)) place = places_.insert(place, name) + 1;
  }
  class_order_ = places_;
  std::erase_if(class_order_, lacking_in(present));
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
  novel_rows_ =
      latest ? novel_rows(session_.context(), session_.rows(), *latest) : std::vector<Index>();
}

// The shared rows are asked in their order, between the person's own.
std::optional<Page::Question> Page::next_question() {
  const std::vector<Index>& shared = assignment_.shared;
  if (shared.empty()) return next_own_question();
  const auto is_answered = [&](Index row) {
    return labels_.is_labeled(row) || is_skip(log_.of(row));
  };
  const std::vector<Index> unseen = rows_without_content(session_.rows().samples());
  const auto next = std::ranges::find_if(shared, [&](Index row) {
    return !is_answered(row) && !std::ranges::binary_search(unseen, row);
  });
  if (next == shared.end()) return next_own_question();
  const Index turn = questions_per_shared_row * (std::ranges::count_if(shared, is_answered) + 1);
  const Question question{Asked::random, *next};
  return std::ssize(log_.answers()) + 1 >= turn ? question : next_own_question().value_or(question);
}

// Labels that a person picked count as chosen ones, until the random ones are enough for every
// figure. A page that began with clusters or searches then has its figures as early. Shared rows do
// not count, as one tie among them keeps all from testing.
std::optional<Page::Question> Page::next_own_question() {
  std::vector<Index> skipped;
  std::map<Asked, Index> counts;
  for (const Answer& answer : log_.answers()) {
    if (is_skip(answer)) skipped.push_back(answer.row);
    if (!answer.label.empty() && std::ranges::count(assignment_.shared, answer.row) == 0)
      ++counts[answer.asked];
  }
  const Index n_random = counts[Asked::random];
  const Index n_picked = n_random < labels_to_accept(serving_.accept) ? counts[Asked::picked] : 0;
  const bool is_random = counts[Asked::chosen] + n_picked >= chosen_per_random * (n_random + 1);
  const std::vector<Index> rows = session_.suggest(
      1, is_random ? Selection::random : Selection::informative, skipped, &assignment_.own);
  if (rows.empty()) return std::nullopt;
  return Question{is_random ? Asked::random : Asked::chosen, rows[0]};
}

bool Page::hides_guess(Index row) const {
  return question_ && question_->row == row && question_->asked == Asked::random;
}

// The class of a row without a label, or -1 where none is shown.
Index Page::guess(Index row) const {
  if (!session_.can_fit() || labels_.is_labeled(row) || hides_guess(row)) return -1;
  return argmax(probabilities_.row(row));
}

Json Page::row_facts(Index row) {
  Json facts = display_.of(row);
  facts["label"] = labels_.is_labeled(row) ? Json(labels_.classes[labels_.indices[row]]) : Json();
  facts["note"] = log_.of(row).note;
  facts["guesses"] =
      guess(row) < 0 ? Json::array() : guess_facts(probabilities_.row(row), labels_.classes);
  return facts;
}

// The "classes" in the order in which they came, and for each row its "shade" on the map: -1 for
// none, or else its class x 5 + the quarter that its confidence is in, or + 4 for a label.
Json Page::class_facts() {
  const std::vector<std::string>& names = class_order_;
  const std::vector<Index> positions = class_positions(labels_.classes, names);
  std::vector<Index> n_labeled(names.size());
  std::vector<Index> n_predicted(names.size());
  std::vector<Index> shades(n_rows(), -1);
  const bool can_fit = session_.can_fit();
  for (Index row = 0; row < n_rows(); ++row) {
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
    classes.push_back({{"name", names[k]},
                       {"n_labeled", n_labeled[k]},
                       {"n_predicted", n_predicted[k]},
                       {"guidance", guidance_.of(names[k])}});
  }
  return {{"classes", std::move(classes)}, {"shades", shades}};
}

// Its "rows" and their "label". It may have "renamed" a class, changed only a note, or screened a
// row out.
Json Page::last_step() const {
  const AnswerLog::Step* step = log_.last_step();
  if (step == nullptr) return nullptr;
  const auto labeled = std::ranges::find_if(step->changes, [&](const AnswerLog::Change& change) {
    return !log_.find(change.row)->label.empty();
  });
  const auto& [row, earlier] = labeled != step->changes.end() ? *labeled : step->changes[0];
  const Answer& answer = *log_.find(row);
  const Answer before = earlier.value_or(Answer());
  return {{"rows", transformed(step->changes, &AnswerLog::Change::row)},
          {"label", answer.label},
          {"renamed", step->renamed},
          {"merges", step->merges},
          {"is_note", answer.note != before.note && answer.label == before.label},
          {"is_skip", is_skip(answer)}};
}

// Null if the request has the present "version".
Json Page::state(const Json& request) {
  follow_refit();
  refresh();
  const std::string failure = session_.refitter().failure();
  const std::string version = fmt::format("{}{}", version_, failure.empty() ? "" : "!");
  if (request.contains("version") && request["version"] == version) return nullptr;
  if (!question_) question_ = next_question();

  const Index n_earlier = std::ranges::count_if(earlier_rows(labels_),
                                                [&](Index row) { return labels_.is_labeled(row); });
  Json facts = class_facts();
  facts.update(standing_.facts());
  facts.update({
      {"revision", revision_},
      {"version", version},
      {"failure", failure},
      {"n_rows", n_rows()},
      {"n_labeled", session_.answers().n_labeled() - n_earlier},
      {"n_earlier", n_earlier},
      {"n_doubts", doubted().size()},
      {"n_novel", open_novel_rows().size()},
      {"can_fit", session_.can_fit()},
      {"is_fitted", snapshot_ && session_.answers().n_changed_since(snapshot_->answers) == 0},
      {"adds_classes", read_.classes.empty()},
      {"question", question_ ? row_facts(question_->row) : Json()},
      {"is_random", question_ && question_->asked == Asked::random},
      {"last", last_step()},
  });
  return facts;
}

}  // namespace ulmus
