#include "page/page.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/arrays.hpp"
#include "core/earlier_rows.hpp"
#include "core/names.hpp"
#include "core/provenance.hpp"
#include "core/text.hpp"
#include "page/novel_rows.hpp"
#include "page/shading.hpp"
#include "page/typed_labels.hpp"
#include "suggest/suggestions.hpp"
#include "trust/acceptance.hpp"

namespace ulmus {
namespace {

// One question in four is drawn at random.
constexpr Index chosen_per_random = 3;
constexpr Index max_guesses = 9;

}  // namespace

void add_guesses(Task task, std::span<const double> result, const Legend& legend, Json& facts) {
  std::vector<Index> order = largest_first(result.first(legend.names.size()));
  order.resize(std::min(std::ssize(order), max_guesses));
  facts["guess"] = guess_text(task, result, legend);
  facts["guesses"] = transformed(order, [&](Index k) {
    return Json::array({legend.names[k], result[k]});
  });
}

Page::Page(const PageParts& parts, AnswerLog& log)
    : contents_(parts.contents),
      read_(parts.read),
      serving_(parts.serving),
      assignment_(parts.assignment),
      log_(log),
      guidance_(serving_.answers),
      session_(parts.session),
      display_(contents_.data, session_.rows().workspace(0).rows().map()),
      standing_(serving_.accept),
      first_(session_.answers()),
      mutex_(parts.mutex),
      followed_(first_),
      places_(contents_.labels.classes),
      class_order_(places_) {
  if (read_.classes.empty()) session_.let_go();
  follow_log(transformed(log.answers(), &Answer::row));
  refresh();
}

Json Page::reply(const Context& context, const Json& request) {
  const ThreadScope threads(context);
  const std::string action = request.at("action");
  if (action == "prepare") {
    session_.search().prepare(context);
    return nullptr;
  }
  std::unique_lock lock(mutex_);
  follow_session();
  refresh();
  if (edit(action, request)) return state({});
  if (action == "state") return state(request);
  if (action == "grid") return grid(request);
  if (action == "doubts") return doubts();
  if (action == "search") return search(request);
  if (action == "clusters") return clusters(context, request, lock);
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
  const std::vector<Provenance>& came_with = contents_.labels.provenance;
  // A class has to go before another spelling of it can come.
  for (const Index row : rows) session_.answer(row, std::nullopt);
  for (const Index row : rows) {
    const Answer answer = log_.of(row);
    const std::optional<std::string> given = first_.label(row);
    session_.answer(row, answer.label.empty() ? given : answer.label);
    Provenance& how = session_.provenance(row) = came_with.empty() ? Provenance() : came_with[row];
    add_readings(answer.how, how);
    // A label that came with the data keeps the way in which it was asked for.
    if (given) continue;
    how.asked = answer.label.empty() ? Asked::given : answer.how.asked;
    if (!answer.label.empty()) how.ruled_out.clear();
  }
  end_step();
}

// Answers that a program has given to the session are a step too, so that the sheet has them.
void Page::follow_session() {
  if (session_.n_edits() == n_followed_) return;
  std::vector<Answer> answers;
  for (Index row = 0; row < n_rows(); ++row) {
    if (!session_.answers().has_changed_since(followed_, row)) continue;
    const std::optional<std::string> label = session_.answers().label(row);
    if (!label) first_.set(row, label);
    answers.push_back({row, label.value_or(""), label ? session_.provenance(row) : Provenance(),
                       false, log_.of(row).note});
  }
  if (!answers.empty()) log_.add(answers);
  end_step();
}

void Page::end_step() {
  followed_ = session_.answers();
  n_followed_ = session_.n_edits();
  follow_classes();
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
  results_ = session_.results();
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
  novel_rows_.clear();
  if (latest && task() == Task::classify)
    novel_rows_ = novel_rows(session_.context(), session_.rows(), *latest);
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
      ++counts[answer.how.asked];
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

bool Page::shows_guess(Index row) const {
  return results_.has_guesses && !labels_.is_labeled(row) && !hides_guess(row);
}

bool Page::is_guessed_as(Index row, Index k) const {
  return shows_guess(row) &&
         std::ranges::count(
             kind_of(task()).chosen(results_.all.row(row), {{}, results_.thresholds}), k) > 0;
}

Json Page::row_facts(Index row) {
  Json facts = display_.of(row);
  const std::optional<std::string> label = session_.answers().label(row);
  facts.update({{"label", label ? Json(*label) : Json()},
                {"note", log_.of(row).note},
                {"guess", nullptr},
                {"guesses", Json::array()}});
  if (shows_guess(row))
    add_guesses(task(), results_.all.row(row), {labels_.classes, results_.thresholds}, facts);
  return facts;
}

// The "classes" in the order in which they came, and the rows' "shades" on the map.
Json Page::class_facts() const {
  const Shading shading = shade_rows(task(), labels_, results_, class_order_, n_rows());
  Json classes = Json::array();
  for (std::size_t k = 0; k < class_order_.size(); ++k) {
    classes.push_back({{"name", class_order_[k]},
                       {"n_labeled", shading.n_labeled[k]},
                       {"n_predicted", shading.n_predicted[k]},
                       {"guidance", guidance_.of(class_order_[k])}});
  }
  return {{"classes", std::move(classes)}, {"shades", shading.shades}, {"bands", shading.bands}};
}

// Its "rows" and their "label", unless that "is_mixed". It may have "renamed" a class to that,
// changed only a note, or screened a row out.
Json Page::last_step() const {
  const AnswerLog::Step* step = log_.last_step();
  if (step == nullptr) return nullptr;
  const auto& [row, earlier] = step->changes[0];
  const Answer& answer = *log_.find(row);
  const Answer before = earlier.value_or(Answer());
  const auto [old, label, merges] =
      step->renaming.value_or(AnswerLog::Renaming{"", answer.label, false});
  const auto differs = [&](const AnswerLog::Change& change) {
    return log_.find(change.row)->label != answer.label;
  };
  return {{"is_mixed", std::ranges::any_of(step->changes, differs)},
          {"rows", transformed(step->changes, &AnswerLog::Change::row)},
          {"label", label},
          {"renamed", old},
          {"merges", merges},
          {"is_note", answer.note != before.note && answer.label == before.label},
          {"is_skip", !step->renaming && is_skip(answer)}};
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
      {"task", name_of(task())},
      {"decimal", std::string{contents_.data.table.dialect.decimal}},
      {"unit", contents_.unit},
      {"revision", revision_},
      {"version", version},
      {"failure", failure},
      {"n_rows", n_rows()},
      {"n_labeled", session_.answers().n_labeled() - n_earlier},
      {"n_earlier", n_earlier},
      {"n_doubts", doubted().size()},
      {"has_novel", !open_novel_rows().empty()},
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
