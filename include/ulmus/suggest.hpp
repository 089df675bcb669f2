// Which rows to label next.
#pragma once

#include "ulmus/colleagues.hpp"
#include "ulmus/fit.hpp"

namespace ulmus {

enum class Selection {
  // Typical rows of different regions, away from the labels and where the classes are in doubt.
  informative,
  // A fair sample of the unlabelled rows, to measure accuracy on.
  random,
  // For classes: a random sample that favours doubtful rows, and is fair once it is weighted.
  audit,
};

struct Suggestions {
  std::vector<Index> rows{};
  Summary summary{};
  std::vector<Provenance> provenance{};  // For each of the rows.
  // Empty, or for each row the tags or the value that the labels suggest, as a cell spells them.
  // A random row has none, as a guess would sway the answer that is to test it.
  std::vector<std::string> guesses{};
};

// At most `count` unlabelled rows; informative ones come most useful first. No row needs a label
// yet. Of `options`, those for scaling and the graph apply, and the seed. With an `assignment`,
// some of its shared rows come first, and the others are its own.
ULMUS_API Suggestions suggest(const Context& context, const Samples& samples, const Labels& labels,
                              Index count, Selection selection = Selection::informative,
                              const Options& options = {}, const SparseMatrix* graph = nullptr,
                              const Assignment* assignment = nullptr);

// A search for the rows of one class. docs/finding.md has the method.
struct Finding {
  std::string sought{};
  // A few words that the class's texts may have. Without them or a found row, its name serves.
  std::string description{};
  // The share of the class's rows to find before stopping.
  double recall = 0.95;
};

struct FindingProgress {
  Index n_read = 0;
  Index n_found = 0;
  Index n_unread = 0;
  // An estimate of the class's unread rows; none until the finds have begun to thin out.
  std::optional<double> remaining{};
  // A bound on them, at 95% confidence.
  Index most_remaining = 0;
  // Whether the recall is reached even if that many remain.
  bool may_stop = false;
  // The further rows that would allow a stop, if none of them were of the class.
  Index n_to_stop = 0;
};

struct LikeliestRows {
  Suggestions suggestions{};  // Its summary tells the progress.
  FindingProgress progress{};
};

// At most `count` unlabelled rows, the likeliest to be of the class first. A label of any other
// class means "no". The next call needs these rows' provenance, as a sheet keeps it.
ULMUS_API LikeliestRows likeliest(const Context& context, const Samples& samples,
                                  const Labels& labels, Index count, const Finding& finding,
                                  const Options& options = {});

}  // namespace ulmus
