#include "features/ngrams.hpp"

#include "linalg/normalization.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

TEST(Ngrams, AreThreeOrFourCharactersWithinWordsAndTheWords) {
  // " ca", " car", "car", "car ", "ar ", and " a ".
  EXPECT_EQ(hashed_ngrams("car a").size(), 6 + 2);
  EXPECT_EQ(hashed_ngrams("дом и").size(), 6 + 2);
  // " 中", "中", "中文", "文" and "文 ".
  EXPECT_EQ(hashed_ngrams("中文").size(), 5 + 1);
  EXPECT_EQ(hashed_ngrams(" CAFE\u0301\n\tcar"), hashed_ngrams("café car"));
  EXPECT_TRUE(hashed_ngrams("").empty());
}

TEST(Ngrams, KeepTheBucketsThatSavedModelsHave) {
  EXPECT_EQ(hashed_ngrams("é 中"),
            (std::vector<std::int32_t>{523794, 1048990, 523064, 482091, 348282, 381651, 1637858}));
}

TEST(Ngrams, EmbedAsThePlainSumDoes) {
  const std::vector<std::string> texts{"red car red car red", "red bus", "blue bus", "zzz"};
  const std::vector<std::string_view> fitted(texts.begin(), texts.end() - 1);
  const Ngrams ngrams = fit_ngrams({}, fitted, 0);
  Matrix<float> embedded(std::ssize(texts), ngrams.directions.cols());
  embed_ngrams(ngrams, texts, embedded);
  for (Index i = 0; i < embedded.rows(); ++i) {
    const std::vector<std::int32_t> hashes = hashed_ngrams(texts[i]);
    std::vector<double> plain(embedded.cols());
    for (Index k = 0; k < ngrams.directions.rows(); ++k) {
      const auto count = static_cast<double>(std::ranges::count(hashes, ngrams.buckets[k]));
      for (Index j = 0; j < embedded.cols() && count > 0; ++j)
        plain[j] += (1 + std::log(count)) * ngrams.directions(k, j);
    }
    normalize(plain);
    EXPECT_EQ(std::ranges::count(plain, 0) == embedded.cols(), i == 3);
    for (Index j = 0; j < embedded.cols(); ++j) EXPECT_NEAR(embedded(i, j), plain[j], 1e-5);
  }
}

}  // namespace
}  // namespace ulmus
