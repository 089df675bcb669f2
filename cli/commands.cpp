#include "commands.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <iostream>
#include <map>

#include "console.hpp"
#include "outputs.hpp"
#include "reports.hpp"
#include "system/files.hpp"
#include "system/process.hpp"

namespace ulmus::cli {
namespace {

void print(const std::string& text, Console& console) {
  console.clear_bar();
  if (!(std::cout << text << std::flush)) throw FileError("standard output: cannot write");
}

DataFile read(const Arguments& arguments, Console& console) {
  DataFile data(arguments.data, arguments.read, {}, arguments.context);
  console.add(data.summary());
  return data;
}

// The same, or a sample of a file that is too large.
DataFile read_within_memory(const Arguments& arguments, Console& console, bool needs_all_rows) {
  if (needs_all_rows) return read(arguments, console);
  DataFile data = DataFile::within_memory(arguments.data, arguments.read, arguments.context,
                                          arguments.options.seed, arguments.output);
  console.add(data.summary());
  return data;
}

// Labelled rows with the given columns and target.
DataFile read_test(const std::string& source, const ReadOptions& options, const Layout& layout,
                   const Context& context, Console& console) {
  DataFile data(source, options, layout, context);
  console.add(data.summary());
  return data;
}

std::unique_ptr<SparseMatrix> given_graph(const Arguments& arguments) {
  if (arguments.graph_file.empty()) return nullptr;
  return std::make_unique<SparseMatrix>(read_graph(arguments.graph_file));
}

bool prints_rows(const Arguments& arguments) {
  return arguments.output == "-" && os::is_terminal(os::standard_output);
}

std::string labelling_note(const DataFile& data, double seconds) {
  const Labels& labels = data.labels();
  const std::vector<Index> unreadable = data.unreadable_rows();
  Index n_filled = 0;
  for (Index row = 0; row < labels.rows(); ++row) {
    const bool is_earlier = !labels.provenance.empty() && labels.provenance[row].is_earlier;
    if (!labels.is_labeled(row) && !is_earlier && !std::ranges::binary_search(unreadable, row))
      ++n_filled;
  }
  if (const std::optional<Sampling>& sampling = labels.sampling)
    n_filled += sampling->n_rows - labels.rows() - sampling->n_labels_left_out;
  if (n_filled == 0) {
    return "Every row has a label already; --unlabeled says what marks a missing one. If the file "
           "has no labels, learn from a labelled one with --learn-from.";
  }
  return fmt::format("Filled in {} label{} in {:.2f} s.", n_filled, n_filled == 1 ? "" : "s",
                     seconds);
}

// Whether a message's advice names this option.
bool advises(const Summary& summary, const char* option) {
  const Phrase::value_type mention = OptionMention{option};
  return std::ranges::any_of(summary.messages, [&](const Message& message) {
    return !message.advice.empty() && std::ranges::count(message.advice[0], mention) > 0;
  });
}

std::string contradiction_note(const std::vector<Index>& rows, const Labels& labels) {
  const Index first = labels.sampling ? labels.sampling->positions[rows[0]] : rows[0];
  const std::string which = rows.size() == 1 ? fmt::format("label of row {}", first + 1)
                                             : fmt::format("labels of {} rows", rows.size());
  return fmt::format("The rest of the data contradict the given {}; see ulmus review.", which);
}

void check_result_outputs(const Arguments& arguments) {
  if (names_folder(arguments.output)) {
    check_output_folder(arguments.output, arguments.data);
    check_outside_earlier_folders(arguments.output, arguments);
  } else {
    check_output(arguments.output, arguments, Replaces::data);
  }
  std::map<std::string, std::string> earlier{{"-o", arguments.output}};
  for (const auto& [flag, path] :
       {std::pair("--save", arguments.save), std::pair("--report", arguments.report),
        std::pair("--summary", arguments.summary)}) {
    if (path.empty()) continue;
    check_output(path, arguments);
    for (const auto& [other_flag, other] : earlier) {
      if (is_one_output(path, other))
        throw OptionError(fmt::format("{} and {} name one file", other_flag, flag));
    }
    earlier.emplace(flag, path);
  }
}

// Absolute, so that a folder such as "." has its name.
std::filesystem::path data_path(const Arguments& arguments) {
  const std::filesystem::path path = os::normal_path(arguments.data);
  return path.has_filename() ? path : path.parent_path();
}

std::string data_title(const Arguments& arguments) {
  return arguments.data == "-" ? "Standard input" : data_path(arguments).filename().string();
}

Labeling label_and_report(const Arguments& arguments, const DataFile& data) {
  const std::unique_ptr<SparseMatrix> graph = given_graph(arguments);
  if (arguments.report.empty()) {
    const bool needs_model =
        !arguments.save.empty() || arguments.extras.explain || data.labels().sampling;
    return (needs_model ? label : transduce)(arguments.context, data.samples(), data.labels(),
                                             arguments.options, graph.get());
  }
  Report page = report(arguments.context, data_title(arguments), data.samples(), data.labels(),
                       arguments.options, graph.get());
  page.save(arguments.report);
  return std::move(page.labeling);
}

void label_rows(const Arguments& arguments, Console& console) {
  validate(arguments.options);
  check_extras(arguments.extras, arguments.options.task, arguments.output);
  check_result_outputs(arguments);
  const DataFile data = read_within_memory(arguments, console, !arguments.graph_file.empty());
  const Labeling result = label_and_report(arguments, data);
  console.add(result.summary);
  if (!result.contradicted.empty())
    console.note(contradiction_note(result.contradicted, data.labels()));
  if (advises(result.summary, "random")) {
    console.note(fmt::format("To audit, run: ulmus suggest{} --random -n 50 -o audit.csv",
                             arguments.reading_line));
    console.note("Fill in that sheet, and add --labels audit.csv here.");
  }
  // The rows beyond a sample get their labels as they are written.
  const bool is_sample = data.labels().sampling.has_value();
  if (!is_sample) console.note(labelling_note(data, result.summary.seconds));
  console.clear_bar();
  // First, as a reader of the rows may stop early.
  if (!arguments.save.empty()) result.model.save(arguments.save);
  if (prints_rows(arguments)) console.stop_bar();
  const Summary written = data.write(arguments.context, arguments.output, result, arguments.extras);
  if (is_sample) console.note(labelling_note(data, result.summary.seconds + written.seconds));
  console.add(written);
  if (!arguments.summary.empty())
    write_summary(arguments.summary, overview(result.model), console.warnings());
}

void cluster_rows(const Arguments& arguments, Console& console) {
  validate(arguments.options);
  check_result_outputs(arguments);
  const DataFile data = read(arguments, console);
  const Clustering result =
      cluster(arguments.context, data.samples(), arguments.n_clusters, arguments.options);
  console.add(result.summary);
  console.note(fmt::format("Clustered in {:.2f} s.", result.summary.seconds));
  console.clear_bar();
  if (!arguments.save.empty()) result.model.save(arguments.save);
  console.add(data.write(arguments.context, arguments.output, result));
  // The table gives way to any other output that is on standard output.
  const bool is_free = !is_one_output("-", arguments.output) && !is_one_output("-", arguments.save);
  if (is_free) console.flush();
  for (const std::string& line : cluster_table(result))
    is_free ? print(printable(line) + '\n', console) : console.note(line);
}

void review_labels(const Arguments& arguments, Console& console) {
  validate(arguments.options);
  check_output(arguments.output, arguments);
  const DataFile data = read_within_memory(arguments, console, !arguments.graph_file.empty());
  const Review result = review(arguments.context, data.samples(), data.labels(), arguments.options,
                               given_graph(arguments).get());
  console.add(result.summary);
  console.note("Correct the sheet's last column, and pass the sheet back with --labels.");
  console.clear_bar();
  data.write_review(arguments.output, result);
}

void suggest_rows(const Arguments& arguments, Console& console) {
  check_output(arguments.output, arguments);
  const Annotator& annotator = arguments.annotator;
  const DataFile data = read_within_memory(
      arguments, console, !annotator.name.empty() || !arguments.finding.sought.empty());
  const Assignment assignment = data.assignment(annotator);
  const Suggestions result =
      arguments.finding.sought.empty()
          ? suggest(arguments.context, data.samples(), data.labels(), arguments.n_suggestions,
                    arguments.selection, arguments.options, nullptr,
                    annotator.name.empty() ? nullptr : &assignment)
          : likeliest(arguments.context, data.samples(), data.labels(), arguments.n_suggestions,
                      arguments.finding, arguments.options)
                .suggestions;
  console.add(result.summary);
  console.note("Fill in the sheet's last column, and pass the sheet back with --labels.");
  if (!result.guesses.empty()) console.note("ulmus_guess has guesses, to copy there and correct.");
  console.clear_bar();
  data.write_sheet(arguments.output, result.rows, result.provenance, annotator.name,
                   result.guesses);
}

// Without the signs that could lead to another folder, or that some systems refuse.
std::string file_name_part(std::string name) {
  const auto is_sign = [](unsigned char c) { return c < 0x80 && std::isalnum(c) == 0 && c != '_'; };
  std::ranges::replace_if(name, is_sign, '-');
  return name;
}

// book.xlsx gives book.answers.csv, book.xlsx:May gives book-May.answers.csv, and the annotator a
// gets book.a.answers.csv.
std::filesystem::path usual_answers(const Arguments& arguments) {
  if (arguments.data == "-") throw OptionError("name a sheet for the answers with --answers");
  std::filesystem::path path = data_path(arguments);
  if (!is_directory(path)) {
    const std::string name = path.filename().string();
    const std::size_t colon = exists(path) ? std::string::npos : name.find(':');
    path.replace_filename(name.substr(0, colon));
    if (path.extension() == ".gz") path.replace_extension();
    path.replace_extension();
    if (colon != std::string::npos) path += "-" + name.substr(colon + 1);
  }
  if (!arguments.annotator.name.empty()) path += "." + file_name_part(arguments.annotator.name);
  path += ".answers.csv";
  const bool is_absolute = std::filesystem::path(arguments.data).has_root_directory();
  return is_absolute ? path : path.lexically_proximate(std::filesystem::current_path());
}

void serve_page(const Arguments& arguments, Console& console) {
  ServeOptions serving = arguments.serving;
  serving.title = data_title(arguments);
  serving.annotator = arguments.annotator;
  if (serving.answers.empty()) serving.answers = usual_answers(arguments);
  check_output(serving.answers.string(), arguments, Replaces::answers);
  const std::string sheet = printable(serving.answers.string());
  serving.on_ready = [&](const std::string& url, const Summary& summary) {
    console.add(summary);
    console.note(
        fmt::format("Answers are saved in {}. Ctrl-C stops the page, which is at:", sheet));
    console.flush();
    print(url + "\n", console);
  };
  const Index count =
      serve(arguments.context, arguments.data, arguments.read, arguments.options, serving);
  if (count == 0) return;
  console.note(fmt::format("{} holds {} answer{}. Serve again to go on, or pass it with --labels.",
                           sheet, count, count == 1 ? "" : "s"));
}

void train(const Arguments& arguments, Console& console) {
  validate(arguments.options);
  check_output(arguments.output, arguments);
  const Fit result = fit_file(arguments.context, arguments.data, arguments.read, arguments.options,
                              given_graph(arguments).get());
  console.add(result.summary);
  console.note(fmt::format("Trained in {:.2f} s.", result.summary.seconds));
  result.model.save(arguments.output);
}

void predict(const Arguments& arguments, Console& console) {
  check_result_outputs(arguments);
  const Model model = Model::load(arguments.model);
  if (prints_rows(arguments)) console.stop_bar();
  const PredictionSummary result = predict_file(arguments.context, model, arguments.data,
                                                arguments.read, arguments.output, arguments.extras);
  console.add(result);
  if (!arguments.summary.empty()) write_summary(arguments.summary, result.overview, result);
}

// A saved model, and the data as it reads them.
std::pair<Model, DataFile> model_and_test(const Arguments& arguments, const std::string& path,
                                          Console& console) {
  const Protocol& protocol = arguments.protocol;
  if (arguments.options != Options{.task = arguments.options.task} || protocol.repeats != 1 ||
      protocol.labels_per_class || protocol.labeled_share || !arguments.graph_file.empty()) {
    throw OptionError("--model scores a saved model as it is, and takes no options for fitting");
  }
  const Model model = Model::load(path);
  ReadOptions options = arguments.read;
  options.task = model.options().task;
  return {model, read_test(arguments.data, options,
                           {model.columns(), model.target_name(), true, model.classes()},
                           arguments.context, console)};
}

Evaluation score_model(const Arguments& arguments, Console& console) {
  const auto [model, data] = model_and_test(arguments, arguments.scored_models[0], console);
  return evaluate(arguments.context, model, {data.samples(), data.labels()});
}

void compare_models(const Arguments& arguments, Console& console) {
  const std::vector<std::string>& paths = arguments.scored_models;
  if (paths.size() > 2) throw OptionError("--model takes one model to score, or two to compare");
  if (arguments.data == "-") throw OptionError("each model reads the data anew, so name a file");
  const auto [first, for_first] = model_and_test(arguments, paths[0], console);
  const auto [second, for_second] = model_and_test(arguments, paths[1], console);
  const Comparison result =
      compare(arguments.context, first, {for_first.samples(), for_first.labels()}, second,
              {for_second.samples(), for_second.labels()});
  for (const Evaluation& evaluation : result.evaluations) console.add(evaluation.summary);
  console.flush();
  print(comparison_report(result, paths, arguments.json), console);
}

Evaluation score_method(const Arguments& arguments, Console& console) {
  validate(arguments.options);
  const DataFile data = read(arguments, console);
  const Samples samples = data.samples();
  const auto score = [&](const TestSet* test) {
    return evaluate(arguments.context, samples, data.labels(), arguments.options,
                    arguments.protocol, test, given_graph(arguments).get());
  };
  if (arguments.test.empty()) return score(nullptr);
  ReadOptions options = arguments.read;
  options.label_files.clear();
  options.learn_from.clear();
  options.order.reset();
  const DataFile test = read_test(
      arguments.test, options, {samples.columns(), data.labels().name, true, data.labels().classes},
      arguments.context, console);
  const Labels& truth = test.labels();
  bool has_label = false;
  for (Index row = 0; row < truth.rows(); ++row) has_label = has_label || truth.is_labeled(row);
  if (!has_label) throw FileError(arguments.test + ": no row has a label to score against");
  const TestSet rows{test.samples(), truth};
  return score(&rows);
}

void evaluate_rows(const Arguments& arguments, Console& console) {
  if (arguments.scored_models.size() > 1) return compare_models(arguments, console);
  const Evaluation result = arguments.scored_models.empty() ? score_method(arguments, console)
                                                            : score_model(arguments, console);
  console.add(result.summary);
  console.flush();
  print(evaluation_report(result, arguments.json), console);
}

void graph(const Arguments& arguments, Console& console) {
  check_output(arguments.output, arguments);
  const DataFile data = read(arguments, console);
  const Graph result = build_graph(arguments.context, data.samples(), arguments.options);
  console.add(result.summary);
  console.note(fmt::format("Built in {:.2f} s.", result.summary.seconds));
  console.clear_bar();
  write_graph(arguments.output, result.weights);
}

void info(const Arguments& arguments, Console& console) {
  print(model_report(Model::load(arguments.model), arguments.json), console);
}

}  // namespace

void run(Arguments arguments) {
  const std::map<std::string, void (*)(const Arguments&, Console&)> commands{
      {"label", label_rows},       {"train", train},          {"predict", predict},
      {"evaluate", evaluate_rows}, {"graph", graph},          {"info", info},
      {"suggest", suggest_rows},   {"review", review_labels}, {"serve", serve_page},
      {"cluster", cluster_rows}};
  const os::DeferredBrokenPipe broken_pipe;
  const PrivateOutputs private_outputs(arguments);
  Console console(arguments.quiet, arguments.verbose);
  arguments.context.progress = [&](std::string_view stage, double share) {
    console.progress(stage, share);
  };
  try {
    commands.at(arguments.command)(arguments, console);
  } catch (const FileError&) {
    if (os::DeferredBrokenPipe::happened()) console.flush();
    throw;
  } catch (const Error& error) {
    // The library does not know which file its rows came from.
    Message message = error.message();
    if (message.code != MessageCode::bad_data) throw;
    message.place.file = arguments.data == "-" ? "standard input" : arguments.data;
    throw FileError(std::move(message));
  }
  console.flush();
}

}  // namespace ulmus::cli
