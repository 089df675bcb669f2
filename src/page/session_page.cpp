#include "page/session_page.hpp"

#include <utility>

#include "core/arrays.hpp"
#include "core/match.hpp"
#include "page/page_server.hpp"
#include "trust/acceptance.hpp"

namespace ulmus {
namespace {

Numbers copied_values(const Samples& samples) {
  return match(
      samples.values(),
      []<class T>(const MatrixView<const T>& dense) -> Numbers { return converted<T>(dense); },
      []<class T>(const SparseView<T>& sparse) -> Numbers {
        return SparseMatrix{sparse.cols,
                            {sparse.row_starts.begin(), sparse.row_starts.end()},
                            {sparse.columns.begin(), sparse.columns.end()},
                            {sparse.values.begin(), sparse.values.end()}};
      });
}

// The session's rows and labels, as if they had been read from a file.
DataFileContents contents_of(const SessionState& session, std::vector<TypedColumn> columns) {
  const Samples& samples = session.rows().samples();
  DataFileContents contents{
      .data = {}, .labels = session.answers().labels(), .task = session.rows().options().task};
  if (contents.task == Task::regress && contents.labels.values.cols() > 1)
    fail("the page takes one value for each row; give each output a session of its own");
  contents.data.features = {samples.columns(), copied_values(samples)};
  Table& table = contents.data.table;
  table.row_shape = {samples.rows()};
  if (columns.empty()) {
    table.origin = Origin::array;
    table.fields.assign(samples.cols(), {.type = CellType::number});
    return contents;
  }
  table.origin = Origin::frame;
  set_columns(table, std::move(columns), '.');
  table.header = table.names();
  return contents;
}

}  // namespace

struct SessionPage::Parts {
  Parts(ServeOptions options, DataFileContents rows)
      : serving(std::move(options)), sheet(serving.answers, ""), contents(std::move(rows)) {}

  ServeOptions serving;
  AnswerSheet sheet;
  DataFileContents contents;
  ReadOptions read;
  Assignment assignment;
  std::optional<PageServer> server;
  PageCalls calls;
};

SessionPage::SessionPage(Session& session, std::mutex& mutex, std::vector<TypedColumn> columns,
                         ServeOptions serving) {
  check_accepted_rate(serving.accept);
  SessionState& state = *session.state_;
  serving.finding = session.finding_.value_or(Finding());
  parts_ = std::make_unique<Parts>(std::move(serving), contents_of(state, std::move(columns)));
  auto& [kept, sheet, contents, read, assignment, server, calls] = *parts_;
  read.task = contents.task;
  if (state.answers().new_classes() == NewClasses::refused) read.classes = contents.labels.classes;
  assignment.own = all_indices(contents.labels.rows());
  Summary summary;
  std::vector<Answer> saved = sheet.load(contents, read, summary);
  calls = server
              .emplace(PageParts{state, mutex, contents, read, kept, assignment}, sheet,
                       std::move(saved), std::move(summary))
              .calls();
}

SessionPage::~SessionPage() = default;

void SessionPage::close() { parts_.reset(); }

const PageCalls& SessionPage::calls() const { return parts_->calls; }
const Summary& SessionPage::summary() const { return parts_->server.value().summary(); }

}  // namespace ulmus
