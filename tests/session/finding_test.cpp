#include "suggest/finding.hpp"

#include <filesystem>
#include <fstream>
#include <random>

#include "plain.hpp"
#include "session/session_state.hpp"
#include "suggest/remaining.hpp"
#include "ulmus/data_file.hpp"

namespace ulmus {
namespace {

using namespace plain;

// Screened rows, each found with the chance that `rate` gives for its turn.
template <class Rate>
std::vector<Reading> screened_at(Index count, Rate rate, std::uint64_t seed) {
  Random random(seed, Stream::samples);
  return transformed(all_indices(count), [&](Index row) {
    return Reading{row, random.uniform() < rate(static_cast<double>(row + 1)), true};
  });
}

double thinning(double turn) { return 0.8 / (1 + square(turn / 60)); }

// P(X <= n_found), by drawing one row at a time.
double plain_hypergeometric(Index n_rows, Index n_sought, Index n_drawn, Index n_found) {
  std::vector<double> chances(n_found + 2);
  chances[0] = 1;
  for (Index drawn = 0; drawn < n_drawn; ++drawn) {
    for (Index k = n_found; k >= 0; --k) {
      const double moved = chances[k] * ratio(n_sought - k, n_rows - drawn);
      chances[k] -= moved;
      chances[k + 1] += moved;
    }
  }
  return 1 - chances.back();
}

bool plainly_ruled_out(std::span<const Reading> read, Index n_unread, Index remaining) {
  return std::ranges::any_of(all_indices(std::ssize(read)), [&](Index first) {
    const std::span run = read.subspan(first);
    const Index k = std::ranges::count_if(run, &Reading::is_found);
    return plain_hypergeometric(std::ssize(run) + n_unread, k + remaining, std::ssize(run), k) <
           0.05;
  });
}

TEST(Finding, BoundsWhatRemainsAsThePlainTestDoes) {
  const std::vector<Reading> all = screened_at(397, thinning, 0);
  Index n_stops = 0;
  for (const Index count : {5, 60, 150, 300, 397}) {
    const std::span read = std::span(all).first(count);
    const Index n_unread = 400 - count;
    const FindingProgress progress = progress_of(read, n_unread, 0.9);
    const Index most = progress.most_remaining;
    EXPECT_FALSE(plainly_ruled_out(read, n_unread, most));
    EXPECT_TRUE(most == n_unread || plainly_ruled_out(read, n_unread, most + 1));
    const Index too_many = progress.n_found / 9 + 1;
    EXPECT_EQ(progress.may_stop,
              too_many > n_unread || plainly_ruled_out(read, n_unread, too_many));
    n_stops += progress.may_stop ? 1 : 0;
  }
  EXPECT_GT(n_stops, 0);
  EXPECT_LT(n_stops, 5);
}

TEST(Finding, RowsThatWereNotScreenedShowNothingOfTheRest) {
  std::vector<Reading> read = screened_at(
      900, [](double turn) { return turn < 40 ? 1 : 0; }, 0);
  EXPECT_TRUE(progress_of(read, 100, 0.95).may_stop);
  for (Reading& reading : read) reading.is_screened = false;
  const FindingProgress progress = progress_of(read, 100, 0.95);
  EXPECT_EQ(progress.n_found, 39);
  EXPECT_EQ(progress.most_remaining, 100);
  EXPECT_FALSE(progress.may_stop || progress.remaining);
  EXPECT_TRUE(progress_of(read, 0, 1).may_stop);
}

TEST(Finding, EstimatesWhatRemainsOnceTheFindsThinOut) {
  double estimated = 0;
  double left = 0;
  Index n_estimates = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::vector<Reading> all = screened_at(2000, thinning, seed);
    const std::span rows(all);
    EXPECT_FALSE(estimate_remaining(rows.first(20), 1980));
    const std::optional<double> remaining = estimate_remaining(rows.first(400), 1600);
    if (!remaining) continue;
    ++n_estimates;
    estimated += *remaining;
    left += static_cast<double>(std::ranges::count_if(rows.subspan(400), &Reading::is_found));
  }
  EXPECT_GE(n_estimates, 15);
  EXPECT_NEAR(estimated / left, 1, 0.3);
  EXPECT_FALSE(estimate_remaining(screened_at(
                                      500, [](double) { return 0.1; }, 0),
                                  1500));
}

// At the minimum, the weights are the sum of 2 cost max(0, 1 - y s) y times each example.
TEST(Finder, MeetsItsOptimalityConditions) {
  constexpr double prior = 0.3;
  const Matrix<float> x = converted<float>(noise(60, 7).view());
  const auto words = transformed(all_indices<std::int32_t>(60), [](std::int32_t i) {
    return std::vector<Entry>{{i % 9, 0.5}};
  });
  const std::vector<FinderExample> examples = transformed(all_indices(60), [&](Index i) {
    const bool is_found = x(i, 0) + x(i, 5) > 0.4;
    return FinderExample{
        {x.row(i).first(4), x.row(i).last(3), words[i]}, is_found, is_found ? 0.3 : 0.1};
  });
  Random random(0, Stream::samples);
  const FinderWeights weights = fit_finder(examples, 9, prior, random);

  Dense summed(1, 7 + 9 + 1);
  for (Index i = 0; i < 60; ++i) {
    const double y = examples[i].is_found ? 1 : -1;
    const double dual =
        2 * examples[i].cost * y * std::max(0.0, 1 - y * weights.score(examples[i].row));
    for (Index j = 0; j < 7; ++j) summed(0, j) += (j < 4 ? prior : 1) * dual * x(i, j);
    summed(0, 7 + i % 9) += 0.5 * dual;
    summed(0, 16) += dual;
  }
  std::vector<double> fitted(weights.embeddings.begin(), weights.embeddings.end());
  fitted.insert(fitted.end(), weights.features.begin(), weights.features.end());
  fitted.insert(fitted.end(), weights.words.begin(), weights.words.end());
  fitted.push_back(weights.bias);
  for (Index j = 0; j < 17; ++j) EXPECT_NEAR(fitted[j], summed(0, j), 0.02) << j;
  EXPECT_GT(weights.features[1], 0.3);
}

TEST(Finder, GoesByTheReadingsOfEachCallAlone) {
  const Dense x = blobs(150, 4, 0, 4).x;
  SessionState state({.threads = 1}, Samples(x), {}, {});
  const std::vector<Reading> of_first{{0, true, false}, {1, false, true}};
  const std::vector<Reading> of_second{{0, false, false}, {1, true, true}};
  const std::vector<Index> first = state.likeliest(of_first, "", 20, {3});
  for (const Index row : first) EXPECT_TRUE(row % 3 == 0 && row > 3) << row;
  for (const Index row : state.likeliest(of_second, "no text has this", 20, {}))
    EXPECT_EQ(row % 3, 1);
  EXPECT_EQ(state.likeliest(of_first, "", 20, {3}), first);
  EXPECT_EQ(state.likeliest({}, "", 200, {}).size(), 150U);
}

class FindingInSheets : public testing::Test {
 protected:
  FindingInSheets() {
    std::filesystem::create_directories(folder_);
    std::ofstream file(folder_ / "tickets.csv");
    file << "message,topic\n";
    for (Index row = 0; row < 200; ++row) {
      file << "please look at my " << (row % 10 == 0 ? "refund" : "parcel") << " number n" << row
           << " as soon as you can,\n";
    }
  }
  ~FindingInSheets() override { std::filesystem::remove_all(folder_); }

  DataFile read() const { return DataFile(folder_ / "tickets.csv", {.label_files = sheets_}); }

  static LikeliestRows next(const DataFile& data, const std::string& sought) {
    return likeliest({.threads = 1}, data.samples(), data.labels(), 50, {sought});
  }

  // Each sheet comes back upside down, and is listed before the earlier ones.
  void answer(const DataFile& data, const Suggestions& asked) {
    const std::string path = folder_ / fmt::format("{}.csv", sheets_.size());
    data.write_sheet(path, asked.rows, asked.provenance);
    std::ifstream blank(path);
    std::string header;
    std::string lines;
    std::getline(blank, header);
    for (std::string line; std::getline(blank, line);)
      lines.insert(0, line + (line.find("refund") == std::string::npos ? "other\n" : "Refund\n"));
    std::ofstream(path) << header << '\n' << lines;
    sheets_.insert(sheets_.begin(), path);
  }

 private:
  std::filesystem::path folder_ =
      testing::TempDir() + "ulmus-finding-" + std::to_string(std::random_device()());
  std::vector<std::string> sheets_;
};

TEST_F(FindingInSheets, KeepsTheOrderAndTheClassOfASearch) {
  std::vector<Index> order;
  for (Index round = 0; round < 4; ++round) {
    const DataFile data = read();
    const LikeliestRows result = next(data, "refund");
    EXPECT_EQ(result.progress.n_found, round == 0 ? 0 : 20);
    EXPECT_FALSE(round < 3 && result.progress.may_stop);
    EXPECT_EQ(transformed(readings_of(data.labels(), "refund"), &Reading::row), order);
    if (round == 3) break;
    std::ranges::copy(result.suggestions.rows, std::back_inserter(order));
    answer(data, result.suggestions);
  }
  const DataFile data = read();
  EXPECT_LT(next(data, "refund").progress.most_remaining, 5);
  EXPECT_EQ(next(data, "fraud").progress.most_remaining, 50);
  const Summary summary =
      likeliest({}, data.samples(), data.labels(), 1, {"refund", "", 0.8}).suggestions.summary;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, "may stop", to_text(summary.messages.back()));
  EXPECT_FALSE(estimate(fit({}, data.samples(), data.labels()).model));
}

TEST(WordVectors, AreTheTfIdfOfWordsAndPairs) {
  const std::vector<std::string> texts{"Red car, red", "red bus", "", "我的退款什么时候才能到账呢"};
  const WordVectors vectors(texts);
  // "red" twice, "car", "red car" and "car red".
  const double red = (1 + std::log(2.0)) * (1 + std::log(5.0 / 3));
  const double rare = 1 + std::log(5.0 / 2);
  ASSERT_EQ(vectors[0].size(), 4U);
  EXPECT_NEAR(vectors[0][0].value, red / std::sqrt(square(red) + 3 * square(rare)), 1e-12);
  EXPECT_TRUE(vectors[2].empty());
  EXPECT_GT(vectors[3].size(), 13U);
  EXPECT_EQ(vectors.of("a RED van"), (std::vector<Entry>{{vectors[0][0].column, 1}}));
}

}  // namespace
}  // namespace ulmus
