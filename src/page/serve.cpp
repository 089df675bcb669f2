#include "ulmus/serve.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <set>

#include "core/content.hpp"
#include "core/messages.hpp"
#include "core/sample_cells.hpp"
#include "core/text.hpp"
#include "graph/neighbors/layout.hpp"
#include "io/host.hpp"
#include "io/named_files.hpp"
#include "io/registry.hpp"
#include "page/page.hpp"
#include "results/result_file.hpp"
#include "schema/assignment.hpp"
#include "schema/sheets/annotators.hpp"
#include "suggest/finding.hpp"
#include "suggest/questions.hpp"
#include "trust/acceptance.hpp"
#include "ulmus/report.hpp"

namespace ulmus {
namespace {

std::string json_text(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// Each row's x and y in turn, in hundredths.
Json map_positions(const Context& context, const SessionRows& rows, Index n_rows) {
  const Call call(context, rows.options());
  const QuickFit quick(call.job(), rows.workspace(0));
  const Matrix<double> of_nodes =
      sampled_layout(context, node_view(call.job(), quick), rows.options().seed);
  Json positions = Json::array();
  for (Index row = 0; row < n_rows; ++row) {
    for (const double value : of_nodes.row(quick.graph().nodes.node_of[row]))
      positions.push_back(std::lround(100 * value));
  }
  return positions;
}

// A download has the data's extension, if results can be written beside its rows in that format.
std::string labelled_extension(const Table& table) {
  const std::filesystem::path path = table.path;
  const bool is_own = table.origin == Origin::file && !is_directory(path) && can_write(path);
  return is_own && !extension_of(path).empty() ? extension_of(path) : ".csv";
}

// The downloads fit a copy of the labels, so that answers can go on meanwhile.
void write_download(const Context& context, Page& page, const DataFileContents& contents,
                    const Extras& extras, const std::string& title, const std::string& annotator,
                    const std::filesystem::path& path) {
  const Labels labels = page.answers().labels();
  const SessionRows& rows = page.session().rows();
  if (path.extension() == ".html")
    return report(context, title, rows.samples(), labels, rows.options()).save(path);
  const Labeling labeling = labeling_of(rows.fit(context, labels));
  if (path.extension() == ".ulmus") return labeling.model.save(path);
  std::vector<OutputColumn> columns = page.note_columns();
  if (!annotator.empty()) {
    columns.push_back(annotator_column(annotator, contents.data.table.rows(), contents.labels,
                                       labels, contents.polls));
  }
  write_labeling(context, contents.data, labels, labeling, extras, path, TargetColumn::filled,
                 std::move(columns));
}

// A table from someone else may name any picture or document on this computer.
void warn_of_outside_files(const Dataset& data, const RowDisplay& display, Summary& summary) {
  const std::filesystem::path base = base_folder(data.table.path);
  std::error_code unknown;
  const std::string folder = (std::filesystem::canonical(base / ".", unknown) / "").string();
  const Samples samples = data.features.samples();
  std::set<std::string> outside;
  const auto check = [&](const std::filesystem::path& file) {
    const std::string path = std::filesystem::canonical(file, unknown).string();
    if (!unknown && !path.starts_with(folder)) outside.insert(path);
  };
  for (Index j = 0; j < std::ssize(data.features.columns); ++j) {
    const Column& column = data.features.columns[j];
    for (Index row = 0; column.kind == ColumnKind::image && row < data.table.rows(); ++row) {
      if (const double cell = cell_value(samples, row, j); !std::isnan(cell))
        check(column.content->cells[std::lround(cell)]);
    }
    for (Index row = 0; column.reads_documents && row < data.table.rows(); ++row) {
      if (const std::string_view cell = display.cell_text(row, j); !cell.empty())
        check(find_file(base, cell));
    }
  }
  if (outside.empty()) return;
  warn(summary, {},
       phrase("the page will show {} from outside the data's folder, such as {}",
              counted(std::ssize(outside), "file"), printable(*outside.begin())));
}

Index n_answers(const AnswerLog& log) {
  return std::ranges::count_if(log.answers(),
                               [](const Answer& answer) { return !answer.label.empty(); });
}

}  // namespace

Index serve(const Context& context, const std::string& source, const ReadOptions& read,
            const Options& options, const ServeOptions& serving) {
  validate(options);
  check_accepted_rate(serving.accept);
  if (host() == nullptr) {
    fail_option("the page needs Python's libraries; use the command from pip install '{}'",
                "ulmus[page]");
  }
  const Annotator& annotator = serving.annotator;
  check_annotator(annotator, {});
  AnswerSheet sheet(serving.answers, annotator.name);
  const ServePage serve_page = host()->open_page(serving.port, serving.proxy);

  std::atomic<bool> is_ready = false;
  std::atomic<bool> has_stopped = false;
  Context stoppable = context;
  stoppable.progress = [&](std::string_view stage, double share) {
    if (!is_ready && context.progress) context.progress(stage, share);
  };
  stoppable.cancelled = [&] {
    return has_stopped || (!is_ready && context.cancelled && context.cancelled());
  };

  DataFileContents contents = in_file(source, [&] {
    const ThreadScope threads(context);
    return read_contents(context, source, {read, std::nullopt});
  });
  const Assignment assignment = assign_rows(contents, annotator);
  // Agreement means nothing if a person has seen a colleague's answer.
  for (const Index row : assignment.shared) contents.labels.indices[row] = unlabeled;
  const Finding& finding = serving.finding;
  if (!finding.sought.empty()) check_finding(finding, contents.data.features.samples());
  Summary summary = contents.summary;
  AnswerLog log(sheet, contents, sheet.load(contents, read, summary));
  Page page(stoppable, contents, read, options, log, serving, assignment);
  append(page.session().summary(), summary);
  warn_of_outside_files(contents.data, page.display(), summary);
  if (n_answers(log) > 0) note(summary, "Resumed from {}.", counted(n_answers(log), "answer"));
  const Index n_rows = contents.data.table.rows();
  if (std::ranges::count(std::span(contents.labels.indices).first(n_rows), unlabeled) == 0) {
    warn(summary, {}, phrase("every row has a label already"),
         {phrase("use {} if the last column is a feature", option("target", "none"))});
  }

  const std::string about =
      json_text({{"title", serving.title},
                 {"annotator", annotator.name},
                 {"part", annotator.part},
                 {"n_parts", annotator.n_parts},
                 {"target", contents.labels.name},
                 {"sheet", sheet.path().string()},
                 {"extension", labelled_extension(contents.data.table)},
                 {"find", finding.sought.empty() ? "" : page.spelled(finding.sought)},
                 {"description", finding.description},
                 {"warnings", warning_texts(summary)}});
  serve_page({
      .about = about,
      .opens_browser = serving.opens_browser,
      .on_ready =
          [&](const std::string& url) {
            is_ready = true;
            if (serving.on_ready) serving.on_ready(url, summary);
          },
      .reply =
          [&](const std::string& request) {
            try {
              return json_text(page.reply(Json::parse(request)));
            } catch (const Json::exception&) {
              fail("the request is malformed");
            }
          },
      .map = [&] { return json_text(map_positions(stoppable, page.session().rows(), n_rows)); },
      .image_path = [&](Index row, Index column) { return page.display().image_path(row, column); },
      .write =
          [&](const std::string& path) {
            write_download(stoppable, page, contents, {.accept = serving.accept}, serving.title,
                           annotator.name, path);
          },
      .stop = [&] { has_stopped = true; },
  });
  return n_answers(log);
}

}  // namespace ulmus
