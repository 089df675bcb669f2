// Properties of the readers over generated input.
#include <rapidcheck.h>

#include "core/text.hpp"
#include "fuzz/targets.hpp"
#include "io/cells.hpp"
#include "io/delimited/text_table.hpp"
#include "io/delimited/writer.hpp"
#include "io/matrix_market.hpp"
#include "io/npy/npy.hpp"
#include "io/registry.hpp"
#include "plain.hpp"
#include "schema/dataset.hpp"

namespace ulmus {
namespace {

rc::Gen<std::string> text_of(const std::string& alphabet) {
  return rc::gen::container<std::string>(rc::gen::elementOf(alphabet));
}

Dataset parsed(const std::string& text, const ReadOptions& options) {
  return interpret(read_table(open_bytes(text, options), {options, {}}), {options, {}});
}

TEST(Properties, AnyClassNameSurvivesWritingAndReading) {
  EXPECT_TRUE(rc::check([] {
    const std::string name(trimmed(*text_of("ab1,;|\" \t\n=+-@")));
    const char separator = *rc::gen::elementOf(std::string(",;|\t"));
    const ReadOptions options{.separator = separator, .decimal = '.', .header = true};
    const Dataset data = parsed(std::string("x") + separator + "y\n1" + separator + "a\n", options);
    const plain::Dense certain(1, 1, 1);
    const std::string written =
        results_text(data.table, fuzz::of_one_class(certain, name), "out.csv");
    RC_ASSERT(TextTable(written, {}, options).cell(0, 2) == name);
  }));
}

TEST(Properties, TheShortcutForUsualCellsChangesNoValue) {
  EXPECT_TRUE(rc::check([](bool comma) {
    const char mark = comma ? ',' : '.';
    const std::string digits = "0123456789";
    const std::string cell = (*text_of("-")).substr(0, 1) + (*text_of(digits)).substr(0, 5) +
                             (*text_of(".,")).substr(0, 1) + (*text_of(digits)).substr(0, 12);
    RC_PRE(!is_missing(cell));
    RC_ASSERT(feature_value(cell, mark) == feature_number(cell, mark).value_or(infinity));
  }));
}

TEST(Properties, NorDoesItWithAnyByteInAnyPlace) {
  for (const std::string whole : {"9081726354", "-0.987654321", "123456.78"}) {
    for (std::size_t size = 1; size <= whole.size(); ++size) {
      for (std::size_t change = 0; change < 256 * size; ++change) {
        std::string cell = whole.substr(0, size);
        cell[change / 256] = static_cast<char>(change % 256);
        if (is_missing(cell)) continue;
        ASSERT_EQ(feature_value(cell, '.'), feature_number(cell, '.').value_or(infinity)) << cell;
      }
    }
  }
}

TEST(Properties, ANumberReadsBackWithEitherDecimalMark) {
  EXPECT_TRUE(rc::check([](double value, bool comma) {
    const char mark = comma ? ',' : '.';
    RC_ASSERT(cell_number(with_decimal(number_text(value), mark), mark).value() == value);
  }));
}

TEST(Properties, AnyTextIsATableOrAnError) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = *text_of("a11,,;\"\n\n\r .#");
    Dataset data;
    if (!plain::error_of([&] { data = parsed(text, {}); }).empty()) return;
    RC_ASSERT(data.features.samples().rows() == data.table.rows());
    RC_ASSERT(data.features.samples().cols() == data.table.cols() - 1);
  }));
}

TEST(Properties, AGraphReadsBackExactly) {
  EXPECT_TRUE(rc::check([](double weight) {
    const SparseMatrix graph{2, {0, 1, 2}, {1, 0}, {weight == 0 ? 1 : weight, -0.1}};
    RC_ASSERT(parse_matrix_market(matrix_market_text(graph)) == graph);
  }));
}

TEST(Properties, AnArrayThatIsCutShortIsRefused) {
  const std::string bytes = npy_bytes({2, 3}, plain::noise(2, 3).flat());
  EXPECT_EQ(std::get<plain::Dense>(parse_npy(bytes).values), plain::noise(1, 6));
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    ASSERT_THROW(parse_npy(bytes.substr(0, size)), Error);
  }
}

}  // namespace
}  // namespace ulmus
