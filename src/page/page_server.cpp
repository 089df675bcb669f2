#include "page/page_server.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/arrays.hpp"
#include "core/capabilities.hpp"
#include "core/messages.hpp"
#include "core/sample_cells.hpp"
#include "core/text.hpp"
#include "graph/neighbors/layout.hpp"
#include "io/named_files.hpp"
#include "io/registry.hpp"
#include "results/result_file.hpp"
#include "schema/sheets/annotators.hpp"
#include "suggest/questions.hpp"
#include "system/files.hpp"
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

// A table from someone else may name any picture or document on this computer.
void warn_of_outside_files(const Dataset& data, Summary& summary) {
  const std::filesystem::path base = base_folder(data.table.path);
  const std::filesystem::path real_base = os::real_path(base / ".");
  std::error_code unknown;
  const Samples samples = data.features.samples();
  const CellTexts texts(data);
  std::set<std::string> outside;
  const auto check = [&](const std::filesystem::path& file) {
    if (!exists(file, unknown)) return;
    const std::filesystem::path real = os::real_path(file);
    if (!os::is_spelled_within(real, real_base)) outside.insert(real.string());
  };
  for (Index j = 0; j < std::ssize(data.features.columns); ++j) {
    const Column& column = data.features.columns[j];
    for (Index row = 0; column.kind == ColumnKind::image && row < data.table.rows(); ++row) {
      if (const std::string_view cell = content_cell(samples, row, j); !cell.empty()) check(cell);
    }
    for (Index row = 0; column.reads_documents && row < data.table.rows(); ++row) {
      if (const std::string_view cell = texts(row, j); !cell.empty()) check(find_file(base, cell));
    }
  }
  if (outside.empty()) return;
  warn(summary, {},
       phrase("the page will show {} from outside the data's folder, such as {}",
              counted(std::ssize(outside), "file"), printable(*outside.begin())));
}

}  // namespace

PageServer::PageServer(const PageParts& parts, AnswerSheet& sheet, std::vector<Answer> saved,
                       Summary summary)
    : parts_(parts),
      log_(sheet, parts.contents, std::move(saved)),
      page_(parts, log_),
      summary_(std::move(summary)),
      context_{parts.session.context().threads, parts.session.context().max_memory, {}, [this] {
                 return has_stopped_.load();
               }} {
  append(parts.session.summary(), summary_);
  warn_of_outside_files(parts.contents.data, summary_);
  if (n_answers() > 0) note(summary_, "Resumed from {}.", counted(n_answers(), "answer"));
}

Index PageServer::n_answers() const {
  return std::ranges::count_if(log_.answers(),
                               [](const Answer& answer) { return !answer.label.empty(); });
}

std::string PageServer::about() const {
  const ServeOptions& serving = parts_.serving;
  const Finding& finding = serving.finding;
  return json_text({{"title", serving.title},
                    {"annotator", serving.annotator.name},
                    {"part", serving.annotator.part},
                    {"n_parts", serving.annotator.n_parts},
                    {"target", parts_.contents.labels.name},
                    {"sheet", serving.answers.string()},
                    {"extension", labelled_extension(parts_.contents.data.table)},
                    {"find", finding.sought.empty() ? "" : page_.spelled(finding.sought)},
                    {"description", finding.description},
                    {"warnings", warning_texts(summary_)}});
}

// The downloads fit a copy of the labels, so that answers can go on meanwhile.
void PageServer::write_download(const std::filesystem::path& path) {
  const Labels labels = page_.answers().labels();
  const SessionRows& rows = parts_.session.rows();
  if (path.extension() == ".html") {
    return report(context_, parts_.serving.title, rows.samples_for(context_, labels), labels,
                  rows.options())
        .save(path);
  }
  const Labeling labeling = labeling_of(rows.fit(context_, labels));
  if (path.extension() == ".ulmus") return labeling.model.save(path);
  Extras extras;
  if (supports(rows.options().task, "accept")) extras.accept = parts_.serving.accept;
  const DataFileContents& contents = parts_.contents;
  std::vector<OutputColumn> columns = page_.note_columns();
  if (const std::string& name = parts_.serving.annotator.name; !name.empty()) {
    columns.push_back(annotator_column(name, contents.data.table.rows(), contents.labels, labels,
                                       contents.polls));
  }
  write_labeling(context_, contents.data, labels, labeling, extras, path, TargetColumn::filled,
                 std::move(columns));
}

PageCalls PageServer::calls() {
  return {
      .about = about(),
      .opens_browser = parts_.serving.opens_browser,
      .on_ready =
          [this](const std::string& url) {
            if (parts_.serving.on_ready) parts_.serving.on_ready(url, summary_);
          },
      .reply =
          [this](const std::string& request) {
            try {
              return json_text(page_.reply(context_, Json::parse(request)));
            } catch (const Json::exception&) {
              fail("the request is malformed");
            }
          },
      .map =
          [this] {
            return json_text(
                map_positions(context_, parts_.session.rows(), parts_.contents.data.table.rows()));
          },
      .image_path = [this](Index row, Index j) { return page_.display().image_path(row, j); },
      .write = [this](const std::string& path) { write_download(path); },
      .stop = [this] { has_stopped_ = true; },
  };
}

}  // namespace ulmus
