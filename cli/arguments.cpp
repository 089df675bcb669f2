#include "arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <set>

#include "reading_line.hpp"

namespace ulmus::cli {
namespace {

const std::string reading = "Reading and writing";

// Adds an option whose text `store` takes.
template <class Store>
CLI::Option* add_text(CLI::App& command, const std::string& flag, const std::string& help,
                      Store store) {
  return command.add_option_function<std::string>(flag, store, help);
}

// Adds an option that may be repeated, or given a comma-separated list.
void add_list(CLI::App& command, const std::string& flag, std::vector<std::string>& list,
              const std::string& type, const std::string& help) {
  command.add_option(flag, list, help)
      ->allow_extra_args(false)
      ->delimiter(',')
      ->type_name(type + "[,...]")
      ->group(reading);
}

char parse_separator(const std::string& text) {
  const std::map<std::string, char> names{{"tab", '\t'},  {"\\t", '\t'},      {"space", ' '},
                                          {"comma", ','}, {"semicolon", ';'}, {"bar", '|'}};
  if (names.contains(text)) return names.at(text);
  if (text.size() != 1 || text.find_first_of("\"\r\n") == 0) {
    throw OptionError("--separator must be one character, or tab or space");
  }
  return text[0];
}

void add_reading(CLI::App& command, Arguments& arguments) {
  ReadOptions& read = arguments.read;
  command
      .add_option(
          "DATA", arguments.data,
          "CSV or TSV (also .gz, or - for standard input), a workbook (FILE.xlsx or "
          "FILE.xlsx:WORKSHEET), .parquet, .json, .jsonl, .arff, .npy, .mat, LIBSVM text, or a "
          "folder of images, of documents or of Parquet parts")
      ->required()
      ->type_name("");
  command
      .add_option("--target", read.target,
                  "The column of labels, by name or position, or none; by default the last")
      ->type_name("COLUMN")
      ->group(reading);
  command
      .add_option("--labels", read.label_files,
                  "One label for each row, or a sheet with a ulmus_row column; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE")
      ->group(reading);
  add_list(command, "--unlabeled", read.unlabeled, "TEXT",
           "Targets that mean \"no label\", besides an empty cell; by default ?, NA, N/A, NULL and "
           "their like");
  add_list(command, "--ignore", read.ignore, "COLUMN", "Columns to leave out");
  command
      .add_option("--group", read.group,
                  "Rows that share this column's value, such as a customer's, are held out "
                  "together. The column is no feature")
      ->type_name("COLUMN")
      ->group(reading);
  command
      .add_option("--order", read.order,
                  "A column of dates or numbers. Held-out rows come after those that predict them")
      ->type_name("COLUMN")
      ->group(reading);
  add_list(command, "--categorical", read.categorical, "COLUMN", "Columns to read as categories");
  add_list(command, "--date", read.date, "COLUMN", "Columns to read as dates");
  add_list(command, "--text", read.text, "COLUMN", "Columns to read as free text");
  add_list(command, "--image", read.image, "COLUMN", "Columns to read as the paths of images");
  command
      .add_option("--encoder", read.encoder,
                  "A pretrained model for text or images, from the model hub or a folder. By "
                  "default one is chosen for the language, or for photos")
      ->type_name("NAME|FOLDER|none")
      ->group(reading);
  add_list(command, "--classes", read.classes, "NAME",
           "The only classes or tags allowed. On text, their names also count as labels");
  add_list(command, "--missing", read.missing, "VALUE",
           "Cells that mean a missing feature, besides an empty one, ?, NA and their like");
  add_text(command, "--separator", "The character between cells, or tab or space",
           [&](const std::string& text) { read.separator = parse_separator(text); })
      ->type_name("CHAR")
      ->group(reading);
  add_text(command, "--quote", "What encloses a cell; by default double quotes",
           [&](const std::string& text) {
             read.quote = text == "none" ? '\0' : text == "single" || text == "'" ? '\'' : '"';
           })
      ->check(CLI::IsMember({"double", "single", "none", "\"", "'"}).description(""))
      ->type_name("double|single|none")
      ->group(reading);
  add_text(command, "--decimal", "The decimal mark: . or ,",
           [&](const std::string& text) { read.decimal = text.size() == 1 ? text[0] : '?'; })
      ->type_name("CHAR")
      ->group(reading);
  add_text(command, "--header", "Whether the first row names the columns",
           [&](const std::string& text) { read.header = text == "yes"; })
      ->check(CLI::IsMember({"yes", "no"}).description(""))
      ->type_name("yes|no")
      ->group(reading);
  command.add_option("--index-base", read.index_base, "The first index of LIBSVM text")
      ->type_name("0|1")
      ->group(reading);
  command.add_option("--encoding", read.encoding, "The text's encoding; by default UTF-8")
      ->type_name("NAME")
      ->group(reading);
  command
      .add_flag("--verbatim", read.verbatim,
                "Put no apostrophe before text that a spreadsheet would run, and take none off")
      ->group(reading);
}

void add_learning(CLI::App& app, ReadOptions& read) {
  for (const char* name : {"label", "train", "evaluate", "suggest", "review", "serve"}) {
    app.get_subcommand(name)
        ->add_option("--learn-from", read.learn_from,
                     "Further rows with their labels, such as last week's file or its sheet of "
                     "answers. They join the fit, and not the output; may be repeated")
        ->allow_extra_args(false)
        ->type_name("FILE")
        ->group(reading);
  }
}

// The flags of the options that `wanted` picks. Returns them.
template <class Wanted>
std::vector<CLI::Option*> add_fields(CLI::App& command, Options& options, Wanted wanted) {
  std::vector<CLI::Option*> added;
  for (const OptionField& field : option_fields()) {
    if (!wanted(field)) continue;
    const std::string flag = as_flag({std::string(field.name)});
    const auto store = [&](const std::string& text) { field.set(options, text); };
    if (field.values.empty()) {
      added.push_back(command.add_flag_callback(
          flag, [store] { store("true"); }, std::string(field.help)));
    } else {
      const std::string usual = field.get(Options());
      const std::string help = fmt::format("{} [{}]", field.help, usual);
      added.push_back(add_text(command, flag, help, store)->type_name(field.values));
    }
    added.back()->group(std::string(field.section));
  }
  return added;
}

std::vector<CLI::Option*> add_fitting(CLI::App& command, Arguments& arguments) {
  auto added = add_fields(command, arguments.options, [](const OptionField&) { return true; });
  added.push_back(command
                      .add_option("--graph-file", arguments.graph_file,
                                  "A graph over the rows, as `ulmus graph` writes it")
                      ->type_name("FILE")
                      ->group("Graph"));
  return added;
}

void add_running(CLI::App& command, Arguments& arguments) {
  command
      .add_option("--threads", arguments.context.threads, "Threads; by default, one for each core")
      ->check(CLI::Range(1, 4096).description(""))
      ->type_name("N")
      ->group("Run");
  command
      .add_option("--max-memory", arguments.context.max_memory,
                  "Working memory, such as 500MB or 4GB; by default four fifths of the machine's "
                  "or container's")
      ->transform(CLI::AsSizeValue(true).description(""))
      ->type_name("SIZE")
      ->group("Run");
  CLI::Option* quiet =
      command.add_flag("-q,--quiet", arguments.quiet, "Print only results, warnings and errors")
          ->group("Run");
  command.add_flag("-v,--verbose", arguments.verbose, "Also print the method's steps")
      ->excludes(quiet)
      ->group("Run");
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& purpose,
                      const std::string& examples) {
  return *app.add_subcommand(name, purpose)->footer("Examples:\n" + examples)->group("Commands");
}

void add_rows_output(CLI::App& command, Arguments& arguments, const std::string& noun) {
  command
      .add_option(
          "-o,--output", arguments.output,
          "Where the rows go: .csv, .xlsx, .parquet, .jsonl or .npy; by default standard output. "
          "FOLDER/ takes copies of a folder's files, in a subfolder for each " +
              noun)
      ->type_name("FILE");
}

void add_result_options(CLI::App& command, Arguments& arguments) {
  add_rows_output(command, arguments, "class");
  command
      .add_option("--summary", arguments.summary,
                  "Also write the estimate, the classes' shares and the warnings, for programs")
      ->type_name("FILE.json");
  Extras& extras = arguments.extras;
  command.add_flag("--probabilities", extras.probabilities,
                   "Add the probability of each class or tag");
  command
      .add_option("--accept", extras.accept,
                  "Mark the rows to take unseen: in each class, they should be right at this rate, "
                  "such as 0.95. With tags, also list those to check in the other rows")
      ->type_name("P");
  command.add_flag("--explain", extras.explain, "Add the columns or words that count most");
  command
      .add_option(
          "--interval", extras.interval,
          "For a regression, add bounds that hold this share of the true values, such as 0.9")
      ->type_name("P");
}

void add_evaluate(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      add_command(app, "evaluate", "Measure accuracy on rows whose labels are hidden",
                  "  ulmus evaluate table.csv --folds 5\n"
                  "  ulmus evaluate table.csv --transductive --labels-per-class 5\n"
                  "  ulmus evaluate test.csv --model model.ulmus --json\n"
                  "  ulmus evaluate test.csv --model old.ulmus --model new.ulmus");
  Protocol& protocol = arguments.protocol;
  const std::vector<CLI::Option*> splits{
      command.add_option("--folds", protocol.folds, "Stratified cross-validation [10]")
          ->type_name("N"),
      command.add_option("--holdout", protocol.holdout, "Score this share of the rows")
          ->type_name("P"),
      command.add_option("--test", arguments.test, "Score the rows of this file")
          ->type_name("FILE"),
      command.add_flag("--transductive", protocol.transductive,
                       "Score the rows with hidden labels"),
      command
          .add_option("--model", arguments.scored_models,
                      "Score this saved model. Given twice, compare the two")
          ->allow_extra_args(false)
          ->type_name("MODEL")};
  for (std::size_t i = 0; i < splits.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) splits[i]->excludes(splits[j]);
  }
  command
      .add_option("--labels-per-class", protocol.labels_per_class,
                  "Hide all training labels but this many of each class")
      ->type_name("K");
  command
      .add_option("--labeled-share", protocol.labeled_share,
                  "Hide all training labels but this share")
      ->type_name("P");
  command.add_option("--repeats", protocol.repeats, "Runs, each with the next seed [1]")
      ->type_name("R");
  command.add_flag("--json", arguments.json, "Print one JSON object");
  add_reading(command, arguments);
  add_fitting(command, arguments);
  add_running(command, arguments);
}

bool shapes_the_graph(const OptionField& field) {
  const std::set<std::string_view> also{"method", "task", "scale", "n_components"};
  return also.contains(field.name) ||
         (field.section != "Model" && field.name != "formulation" && field.name != "smoothness");
}

bool shapes_the_workspace(const OptionField& field) {
  return shapes_the_graph(field) && field.name != "method" && field.name != "graph_weights";
}

void add_sheet_output(CLI::App& command, Arguments& arguments) {
  command
      .add_option("-o,--output", arguments.output,
                  "The sheet, such as .csv or .xlsx; by default standard output")
      ->type_name("FILE");
}

CLI::Option* add_finding(CLI::App& command, Finding& finding) {
  const auto is_named = [](const std::string& name) { return name.empty() ? "name a class" : ""; };
  CLI::Option* find =
      command.add_option("--find", finding.sought, "Ask the rows likeliest to be of this class")
          ->check(is_named)
          ->type_name("CLASS");
  command.add_option("--description", finding.description, "A few words that its texts may have")
      ->needs(find)
      ->type_name("WORDS");
  command
      .add_option("--recall", finding.recall,
                  "The share of its rows to find before stopping [0.95]")
      ->needs(find)
      ->type_name("R");
  return find;
}

void set_part(const std::string& text, Annotator& annotator) {
  const auto read = [](std::string_view digits, Index& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos || !read(text.substr(0, slash), annotator.part) ||
      !read(text.substr(slash + 1), annotator.n_parts)) {
    throw OptionError("--part must be K/N, such as 2/3 for the second of three people");
  }
}

// A search can tell when to stop only if it reads the likeliest of all rows, so it takes no part.
void add_annotator(CLI::App& command, Annotator& annotator) {
  command
      .add_option("--annotator", annotator.name,
                  "Who answers. Among several people's sheets, the majority decides")
      ->check([](const std::string& name) { return name.empty() ? "give a name" : ""; })
      ->type_name("NAME");
  add_text(command, "--part",
           "Ask only the Kth of N people's rows, and a few that all get, to measure agreement",
           [&](const std::string& text) { set_part(text, annotator); })
      ->excludes("--find")
      ->type_name("K/N");
}

void add_suggest(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      add_command(app, "suggest", "Write a sheet of the rows most worth labelling next",
                  "  ulmus suggest table.csv -o first.csv\n"
                  "  ulmus suggest table.csv --labels first.csv -n 10 -o second.csv\n"
                  "  ulmus suggest table.csv --labels first.csv --random -o audit.csv");
  add_sheet_output(command, arguments);
  command.add_option("-n", arguments.n_suggestions, "How many rows [20]")->type_name("N");
  CLI::Option* random = command.add_flag_callback(
      "--random", [&arguments] { arguments.selection = Selection::random; },
      "Draw a fair sample, to measure accuracy on");
  CLI::Option* audit =
      command
          .add_flag_callback(
              "--audit", [&arguments] { arguments.selection = Selection::audit; },
              "Draw a random sample that favours doubtful rows, with weights that make it fair")
          ->excludes(random);
  add_finding(command, arguments.finding)->excludes(random, audit);
  add_annotator(command, arguments.annotator);
  add_reading(command, arguments);
  add_fields(command, arguments.options, [](const OptionField& field) {
    return field.name == "class_prior" || shapes_the_workspace(field);
  });
  add_running(command, arguments);
}

void add_serve(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      add_command(app, "serve", "Label rows in the browser, and see the rest follow",
                  "  ulmus serve tickets.xlsx\n"
                  "  ulmus serve table.csv --target none --answers answers.csv\n"
                  "  ulmus serve requests.csv --task multilabel\n"
                  "  ulmus serve photos/");
  ServeOptions& serving = arguments.serving;
  command
      .add_option("--answers", serving.answers,
                  "The sheet that holds the answers, and that a later run resumes from; by default "
                  "NAME.answers.csv beside the data")
      ->type_name("SHEET.csv");
  CLI::Option* port =
      command.add_option("--port", serving.port, "The port on 127.0.0.1; by default any free one")
          ->check(CLI::Range(0, 65535).description(""))
          ->type_name("N");
  command
      .add_option("--proxy", serving.proxy,
                  "The address at which a notebook's proxy offers that port")
      ->needs(port)
      ->type_name("URL");
  command.add_flag_callback(
      "--no-browser", [&serving] { serving.opens_browser = false; },
      "Only print the page's address");
  command
      .add_option("--accept", serving.accept,
                  "The rate at which accepted rows should be right [0.9]")
      ->type_name("P");
  add_finding(command, serving.finding);
  add_annotator(command, arguments.annotator);
  add_reading(command, arguments);
  add_fields(command, arguments.options, shapes_the_workspace);
  add_running(command, arguments);
}

void add_cluster(CLI::App& app, Arguments& arguments) {
  CLI::App& command =
      add_command(app, "cluster", "Find and describe clusters of rows, without any label",
                  "  ulmus cluster tickets.xlsx -o clustered.xlsx\n"
                  "  ulmus cluster customers.csv -n 5 --ignore region -o clustered.csv\n"
                  "  ulmus cluster photos/ -o sorted/");
  add_rows_output(command, arguments, "cluster");
  command
      .add_option("-n,--n-clusters", arguments.n_clusters,
                  "How many clusters; by default as many as the data show")
      ->type_name("N");
  command
      .add_option("--save", arguments.save,
                  "Also save a model that places new rows. It reveals the common categories, and "
                  "some rows as numbers")
      ->type_name("MODEL");
  add_reading(command, arguments);
  for (const char* flag : {"--labels", "--unlabeled", "--classes", "--group", "--order"})
    command.remove_option(command.get_option(flag));
  command.get_option("--target")->description("A column of labels, to leave out; by default none");
  add_fields(command, arguments.options, [](const OptionField& field) {
    return field.name == "n_hidden" || (shapes_the_workspace(field) && field.name != "task");
  });
  add_running(command, arguments);
}

// A target is only a column to leave out, whatever it holds.
void read_without_labels(ReadOptions& read) {
  if (read.target && read.target != "none") read.ignore.push_back(*read.target);
  read.target = "none";
}

void add_commands(CLI::App& app, Arguments& arguments) {
  CLI::App& label = add_command(
      app, "label", "Fill in the missing labels",
      "  ulmus label table.csv -o labelled.csv\n"
      "  ulmus label table.csv --accept 0.95 --explain --report report.html -o done.csv\n"
      "  ulmus label tickets.xlsx --classes billing,delivery,login -o done.xlsx\n"
      "  ulmus label photos/ -o labelled.csv\n"
      "  ulmus label letters/ -o sorted/\n"
      "  ulmus label images.npy --labels few.csv --save model.ulmus");
  add_result_options(label, arguments);
  label
      .add_option("--save", arguments.save,
                  "Also save the model. It reveals the classes, the common categories, and some "
                  "rows as numbers")
      ->type_name("MODEL");
  label
      .add_option("--report", arguments.report, "Also write a page on how far to trust the result")
      ->type_name("FILE.html");

  add_serve(app, arguments);
  add_suggest(app, arguments);
  add_cluster(app, arguments);

  CLI::App& review = add_command(
      app, "review", "Write a sheet of the given labels, the likeliest to be wrong first",
      "  ulmus review table.csv -o review.csv\n"
      "  ulmus label table.csv --labels review.csv -o labelled.csv");
  add_sheet_output(review, arguments);

  CLI::App& train =
      add_command(app, "train", "Fit a model and save it",
                  "  ulmus train table.csv -o model.ulmus\n"
                  "  ulmus train prices.csv --task regress --target price -o model.ulmus");
  train.add_option("-o,--output", arguments.output, "The model file")
      ->required()
      ->type_name("MODEL");
  for (CLI::App* command : {&label, &review, &train}) {
    add_reading(*command, arguments);
    add_fitting(*command, arguments);
    add_running(*command, arguments);
  }

  CLI::App& predict = add_command(app, "predict", "Apply a saved model to new rows",
                                  "  ulmus predict model.ulmus new.csv -o predicted.csv");
  predict.add_option("MODEL", arguments.model, "A saved model")->required()->type_name("");
  add_result_options(predict, arguments);
  add_reading(predict, arguments);
  for (const char* flag : {"--labels", "--unlabeled", "--categorical", "--date", "--text",
                           "--image", "--classes", "--group", "--order"}) {
    predict.remove_option(predict.get_option(flag));
  }
  add_running(predict, arguments);

  add_evaluate(app, arguments);

  CLI::App& graph =
      add_command(app, "graph", "Write the graph over the rows, as Matrix Market",
                  "  ulmus graph table.csv -o graph.mtx\n"
                  "  ulmus graph faces.mat --graph l1 --graph-weights raw -o graph.mtx");
  graph.add_option("-o,--output", arguments.output, "By default, standard output")
      ->type_name("FILE");
  add_reading(graph, arguments);
  add_fields(graph, arguments.options, shapes_the_graph);
  add_running(graph, arguments);

  CLI::App& info = add_command(app, "info", "Describe a saved model", "  ulmus info model.ulmus");
  info.add_option("MODEL", arguments.model, "A saved model")->required()->type_name("");
  info.add_flag("--json", arguments.json, "Print one JSON object");
}

// Wraps each option's help below its flag.
class Formatter : public CLI::Formatter {
 public:
  std::string make_option(const CLI::Option* option, bool is_positional) const override {
    std::string text = "  " + make_option_name(option, is_positional);
    if (option->get_type_size() != 0) text += " " + option->get_type_name();
    std::size_t column = text.size() < indent ? text.size() : width;
    std::istringstream words(option->get_description());
    for (std::string word; words >> word; column += word.size() + 1) {
      if (column + word.size() >= width) {
        text += '\n';
        column = 0;
      }
      if (column < indent) text.append(indent - std::exchange(column, indent), ' ');
      text += " " + word;
    }
    return text + '\n';
  }

 private:
  static constexpr std::size_t indent = 26;
  static constexpr std::size_t width = 100;
};

}  // namespace

std::optional<Arguments> parse_arguments(int argc, const char* const* argv) {
  Arguments arguments;
  CLI::App app("Label a few rows of a table, and Ulmus labels the rest.", "ulmus");
  app.formatter(std::make_shared<Formatter>());
  app.allow_windows_style_options(false);  // A word that starts with a slash is a path.
  app.set_version_flag("--version", fmt::format("ulmus {}", version()));
  app.require_subcommand(0, 1);
  app.footer(
      "Start with: ulmus label table.csv -o labelled.csv\n"
      "For a command's options: ulmus COMMAND --help");
  add_commands(app, arguments);
  add_learning(app, arguments.read);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    throw OptionError(fmt::format("{}; see ulmus --help", printable(error.what())));
  }
  if (app.get_subcommands().empty()) throw OptionError("name a command; see ulmus --help");
  arguments.command = app.get_subcommands()[0]->get_name();
  arguments.read.task = arguments.options.task;
  if (arguments.command == "cluster") read_without_labels(arguments.read);
  // Without names, the parts' sheets would be taken for one person's.
  if (Annotator& annotator = arguments.annotator; annotator.name.empty() && annotator.n_parts > 1)
    annotator.name = fmt::format("part-{}", annotator.part);
  const std::set<std::string> need_labels{"label", "train", "review", "evaluate"};
  arguments.read.needs_labels = need_labels.contains(arguments.command);
  const std::set<std::string> add_labels{"label", "suggest", "serve"};
  arguments.read.awaits_labels = add_labels.contains(arguments.command);
  arguments.reading_line = reading_line(*app.get_subcommands()[0], reading);
  return arguments;
}

}  // namespace ulmus::cli
