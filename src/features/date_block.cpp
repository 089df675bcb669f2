#include <chrono>
#include <cmath>
#include <memory>
#include <span>

#include "core/arrays.hpp"
#include "features/block.hpp"
#include "io/times.hpp"

namespace ulmus {
namespace {

// 1970-01-01 was a Thursday.
constexpr double first_weekday = 3;

class DateBlock final : public FeatureBlock {
 public:
  Index n_features() const override { return 4; }

  void encode(std::span<const double> cells, std::span<double> features) const override {
    constexpr double calendar_days = 1e7;  // Within the years that <chrono> knows.
    const double day = std::floor(cells[0] / seconds_per_day);
    std::ranges::fill(features, not_a_number);
    if (!(std::abs(day) < calendar_days)) return;
    features[0] = day + first_weekday - 7 * std::floor((day + first_weekday) / 7);
    features[1] = (cells[0] - day * seconds_per_day) / 3600;
    const std::chrono::sys_days date{std::chrono::days(static_cast<int>(day))};
    features[2] = static_cast<unsigned>(std::chrono::year_month_day(date).month());
    features[3] = cells[0];
  }
  void decode(std::span<const double> features, std::span<double> cells) const override {
    cells[0] = features[3];
  }
};

}  // namespace

std::unique_ptr<FeatureBlock> date_block() { return std::make_unique<DateBlock>(); }

}  // namespace ulmus
