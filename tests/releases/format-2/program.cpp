// Uses the C++ interface that this release documents, in the current folder.
// Usage: program THIS_FOLDER
#include <algorithm>
#include <cstdlib>
#include <iostream>
#include <optional>
#include <string>
#include <ulmus/ulmus.hpp>
#include <vector>

#define CHECK(condition) check(condition, #condition)

namespace {

using namespace ulmus;

const Context one_thread{.threads = 1};

void check(bool holds, const char* text) {
  if (holds) return;
  std::cerr << "failed: " << text << '\n';
  std::exit(1);  // NOLINT(concurrency-mt-unsafe)
}

// The class of a row of table.csv or partly.csv.
std::string kind_of(Index row) { return std::vector{"ash", "elm", "oak"}[row % 3]; }

bool is_mostly_right(const Model& model, const Samples& samples) {
  Index row = 0;
  Index n_right = 0;
  for (const auto k : model.predict(samples)) n_right += model.classes()[k] == kind_of(row++);
  return n_right > 80;
}

bool warns_of(const Summary& summary, const std::string& column) {
  return std::ranges::any_of(summary.messages, [&](const Message& message) {
    return message.code == MessageCode::warning && message.place.column_name == column;
  });
}

template <class Work>
std::optional<Message> error_of(Work work) {
  try {
    work();
  } catch (const Error& error) {
    return error.message();
  }
  return std::nullopt;
}

void use_models(const std::string& folder, const DataFile& data) {
  const auto fitted = fit(Context{}, data.samples(), data.labels());
  CHECK(!fitted.summary.messages.empty());
  fitted.model.save("model.ulmus");
  CHECK(is_mostly_right(Model::load("model.ulmus"), data.samples()));
  CHECK(is_mostly_right(Model::load(folder + "/tabular.ulmus"), data.samples()));
  const std::optional<Message> absent = error_of([] { Model::load("absent.ulmus"); });
  CHECK(absent && absent->place.file == "absent.ulmus");
}

void use_files(const std::string& folder) {
  const Options options{.method = Method::elm, .n_hidden = 20};
  const Model model = fit_file(one_thread, folder + "/table.csv", {}, options).model;
  const Extras extras{.probabilities = true, .accept = 0.8, .explain = true};
  const Summary summary =
      predict_file(one_thread, model, folder + "/drifted.csv", {}, "out.csv", extras);
  CHECK(warns_of(summary, "size") && !warns_of(summary, "price"));
  CHECK(DataFile("out.csv", {.target = "ulmus_accepted"}).samples().rows() == 288);
}

void use_trust(const std::string& folder, const DataFile& data) {
  const Model model = fit(one_thread, data.samples(), data.labels()).model;
  const std::optional<Estimate> expected = estimate(model);
  CHECK(expected && expected->n_held_out == 48 && expected->beats_guessing &&
        expected->interval[0] < expected->score && expected->baseline < expected->score);
  const Acceptance acceptance = accept(model, model.predict_proba(data.samples()), 0.8);
  CHECK(std::count(acceptance.accepted.begin(), acceptance.accepted.end(), true) > 48);
  CHECK(!warns_of(check_drift(one_thread, model, data.samples()), "size"));
  const Review doubted = review(one_thread, data.samples(), data.labels());
  CHECK(doubted.rows.size() == 48 && doubted.doubts.front() > doubted.doubts.back());
  CHECK(doubted.suggested.cols() == 3 && doubted.classes == model.classes());

  const Explanation why = explain(one_thread, model, data.samples());
  const Reason& first = why.reasons.at(0).at(0);
  CHECK(first.effect != 0 && why.importance.at(first.column) > 0);
  CHECK(to_text(model, why.reasons[0]).find(first.value) != std::string::npos);
  CHECK(nearest_labeled(one_thread, model, data.samples(), data.labels()).at(0).size() == 3);
  // Only the Python package can draw the report.
  CHECK(error_of([&] {
          report(one_thread, "Kinds", data.samples(), data.labels()).save("report.html");
        }).has_value());

  const DataFile rents(folder + "/rents.csv", {.task = Task::regress});
  const Model regression =
      fit(one_thread, rents.samples(), rents.labels(), {.task = Task::regress}).model;
  const Matrix<double> values = regression.predict_values(rents.samples());
  const Intervals intervals = prediction_intervals(regression, values, 0.9);
  CHECK(intervals.lower(0, 0) < values(0, 0) && values(0, 0) < intervals.upper(0, 0));
}

void use_a_session(const DataFile& data) {
  Session session(Context{}, data.samples());
  for (int count = 0; count < 30; ++count) {
    const Index row = session.suggest().at(0);
    session.answer(row, kind_of(row));
  }
  const Index row = session.suggest(2, Selection::random).at(1);
  session.answer(row, "yew");
  CHECK(session.classes().size() == 4 && session.probabilities()(row, 3) == 1);
  session.answer(row, std::nullopt);
  CHECK(is_mostly_right(session.model(), data.samples()));
  session.cancel();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const std::string folder = argv[1];
  const DataFile data(folder + "/partly.csv");
  use_models(folder, data);
  use_files(folder);
  use_trust(folder, data);
  use_a_session(data);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
