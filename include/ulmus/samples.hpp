// What a fit learns from: rows of features, and labels for some of them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "ulmus/export.hpp"
#include "ulmus/matrix.hpp"

namespace ulmus {

enum class ColumnKind {
  number,
  category,  // Values are positions in Column::categories.
  ignored,   // Values are never read.
  date,      // Values are seconds since 1970-01-01 00:00, on the local clock.
  duration,  // Values are seconds.
  text,      // Values are positions in Column::content. Only a DataFile makes these two.
  image,
};

struct Content;
struct ContentMap;

struct Column {
  std::string name{};  // Empty where the data has no header.
  ColumnKind kind = ColumnKind::number;
  // A model that was saved has a hash in place of each rare one.
  std::vector<std::string> categories{};
  // Cells that were read as missing, besides the usual ones.
  std::vector<std::string> missing{};
  // Whether the date 1/2/2024 is in February.
  bool day_first = false;
  // The unit that the cells of a number may spell, such as "kg".
  std::string unit{};
  // The name of the encoder that embeds the texts or images, if any, and a hash of its files.
  std::string encoder{};
  std::string fingerprint{};
  // Only the library uses these: the texts or images, and how a model makes features of them.
  std::shared_ptr<const Content> content{};
  std::shared_ptr<const ContentMap> content_map{};
  // Whether a year of two digits is never in the future, as with dates of birth.
  bool is_past = false;
  // Whether the duration 50:47 is minutes and seconds, and not hours and minutes.
  bool minutes_first = false;
  // The value that is white in all images of over 8 bits. With 0, each of them has its own.
  double white = 0;
  // Whether a text's HTML is dropped. The encoder also goes without the boilerplate: the sentences
  // that have these hashes, in rising order. So do the n-grams, unless they keep it.
  bool drops_markup = false;
  std::vector<std::uint64_t> boilerplate{};
  bool keeps_boilerplate = false;
  // Whether cells that are paths of documents stand for their texts.
  bool reads_documents = false;

  bool operator==(const Column&) const = default;
};

// A view of the caller's rows; NaN is a missing value. Without `columns` every column is a number,
// and a model matches them by position instead of by name.
class ULMUS_API Samples {
 public:
  using Values = std::variant<MatrixView<const float>, MatrixView<const double>, SparseView<float>,
                              SparseView<double>>;

  // Throws if `columns` or a sparse structure does not fit the values.
  Samples(Values values, std::vector<Column> columns = {});
  template <class T>
  Samples(MatrixView<T> values) : Samples(Values(MatrixView<const T>(values))) {}
  template <class T>
  Samples(const Matrix<T>& values) : Samples(values.view()) {}
  template <class T>
  Samples(SparseView<T> values) : Samples(Values(values)) {}

  Index rows() const;
  Index cols() const;
  const Values& values() const { return values_; }
  // One entry for each column.
  const std::vector<Column>& columns() const { return columns_; }

 private:
  Values values_;
  std::vector<Column> columns_;
};

// What the class names spell, so that a model file can give them back in their own type.
enum class LabelType { text, integer, real, boolean };

inline constexpr std::int32_t unlabeled = -1;

// How a row came to have its label. docs/trust.md says what follows from each.
enum class Asked {
  given,      // Nothing is known of it.
  random,     // Drawn at random.
  chosen,     // By Ulmus, for being informative.
  picked,     // By a person.
  confirmed,  // In a grid of one class's surest rows, as that class.
  corrected,  // In such a grid, as another.
  screened,   // As the likeliest to be of a class that was sought.
};

// That a row was read in a search for a class.
struct SearchTurn {
  Index search;  // A number that stands for the class.
  Index turn;    // From 1 on.

  bool operator==(const SearchTurn&) const = default;
};

// What decides which labels may test which.
struct Provenance {
  Asked asked = Asked::given;
  // Of a random draw: the chance that a uniform one would have given the row, over the one it had.
  double weight = 1;
  // Rows that share one of 0 or more are held out together.
  Index entity = -1;
  // A row is predicted only from labels that have an earlier one.
  std::optional<double> time{};
  std::vector<SearchTurn> screenings{};
  // Of a row without a label: the classes that a person has said it is not of.
  std::vector<std::string> ruled_out{};
  // Whether the row only teaches, as those of ReadOptions::learn_from do. It is never suggested,
  // reviewed or counted in a share. Such rows come after all others.
  bool is_earlier = false;

  bool operator==(const Provenance&) const = default;
};

// Says that some rows were drawn at random from data that the memory would not hold. Labelled and
// unlabelled rows each have their own rate.
struct Sampling {
  std::vector<Index> positions{};  // Of each row in the whole, in rising order.
  Index n_rows = 0;                // Of the whole.
  Index n_labels_left_out = 0;
};

// Classification fills `classes` and `indices`; regression fills `values`. Tags fill
// `classes` with their names, and `values` with a column of 0 and 1 for each.
struct Labels {
  std::vector<std::string> classes{};
  // For each row, a position in `classes` or `unlabeled`.
  std::vector<std::int32_t> indices{};
  // Rows x outputs. A row with a NaN is unlabelled.
  Matrix<double> values{};
  // How many times each row counts; once if this is empty.
  std::vector<double> weights{};
  // The target column's name.
  std::string name{};
  LabelType type = LabelType::text;
  // Empty, or one for each row.
  std::vector<Provenance> provenance{};
  // If set, a fit's shares and counts are those of the whole.
  std::optional<Sampling> sampling{};

  ULMUS_API Index rows() const;
  ULMUS_API bool is_labeled(Index row) const;
};

}  // namespace ulmus
