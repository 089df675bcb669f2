#include <numeric>
#include <vector>

#include "outofcore/parts.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

template <class Body>
Body sent(const Body& body) {
  return deserialize<Body>(serialize(body));
}

// Three equal parts. Everything travels as bytes.
Model fit_in_three_parts(const Dense& x, const Labels& labels, const Options& options) {
  const std::vector<Column> columns(x.cols());
  const MapReduce ask = [&](const Request& request) {
    Reply total = sent(Reply());
    for (Index number = 0; number < 3; ++number) {
      const Index size = x.rows() / 3;
      std::vector<Index> rows(size);
      std::iota(rows.begin(), rows.end(), size * number);
      Labels given{.classes = labels.classes};
      if (options.task == Task::classify) given.indices = take(labels.indices, rows);
      if (options.task == Task::regress) given.values = take(labels.values, rows);
      merge(sent(reply_of({}, sent(request), columns,
                          {number, x.view().row_range(rows[0], size), given, options.task})),
            total);
    }
    return total;
  };
  return fit_in_parts({}, ask, columns, {.classes = labels.classes}, options).model;
}

TEST(Parts, SerialisedRepliesAddUpToTheFitInMemory) {
  Blobs data = blobs(90, 4, 80);
  Labels values{.values = noise(90, 2, 5)};
  for (Index i = 30; i < 60; ++i) {
    data.labels.indices[i] = unlabeled;
    std::ranges::fill(values.values.row(i), not_a_number);
  }
  for (const Options& options :
       {Options{.method = Method::elm, .n_hidden = 12, .class_weight = ClassWeight::golden},
        {.method = Method::pelm,
        .task = Task::regress,
        .n_hidden = 12,
        .C = {10},
        .rescale_hidden = false}}) {
    const Labels& labels = options.task == Task::classify ? data.labels : values;
    EXPECT_LT(gap(fit_in_three_parts(data.x, labels, options).predict_values(data.x),
                  fit({}, data.x, labels, options).model.predict_values(data.x)),
              1e-6);
  }
  // With 500 labels, the rescaling is measured on the same rows too.
  const Blobs full = blobs(720, 4, 600);
  const Options rescaled{.method = Method::pelm, .n_hidden = 12, .C = {1}, .rescale_hidden = true};
  EXPECT_LT(gap(fit_in_three_parts(full.x, full.labels, rescaled).predict_values(full.x),
                fit({}, full.x, full.labels, rescaled).model.predict_values(full.x)),
            1e-5);
  EXPECT_EQ(message_of([&] { fit_in_three_parts(data.x, data.labels, {}); }).code,
            MessageCode::needs_all_rows);
}

}  // namespace

}  // namespace ulmus
