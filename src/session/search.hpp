// Finds a session's rows by their words, their meaning and their cells.
#pragma once

#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "session/query.hpp"
#include "session/session_rows.hpp"

namespace ulmus {

struct Hits {
  // Those that have every term come first. The others are only near in meaning.
  std::vector<Index> rows{};
  Index n_exact = 0;
  std::vector<std::string> terms{};
};

// Any thread may call it.
class RowSearch {
 public:
  // A cell as its source spelt it, which the samples do not know of a column that was left out.
  using CellText = std::function<std::string_view(Index row, Index column)>;

  // `rows` must outlive it.
  RowSearch(const SessionRows& rows, CellText cell_text)
      : rows_(rows), cell_text_(std::move(cell_text)) {}

  // Those of the rows `among` that meet the query's conditions. Its text ranks them; without any,
  // they keep their order.
  Hits hits(const Context& context, std::string_view typed, std::vector<Index> among) const;

  // Does the work that would make the first search slow.
  void prepare(const Context& context) const;

 private:
  std::string text_of(Index row, Index column) const;
  bool meets(Index row, const Condition& condition) const;
  std::vector<double> nearness(const Context& context, const std::string& text) const;

  const SessionRows& rows_;
  CellText cell_text_;
  mutable std::mutex preparing_;
  mutable std::vector<std::string> row_texts_;  // All of a row's words, as searchable() has them.
};

}  // namespace ulmus
