// What a cell means as a date or as a duration.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace ulmus {

inline constexpr double seconds_per_day = 86'400;

// Reads dates, each with or without a time of day. A column keeps to one spelling, so the one that
// last fitted is tried first.
class DateReader {
 public:
  // The first two are as in Column. A `declared` format, as in Field, is tried before all others.
  explicit DateReader(bool day_first, bool is_past = false, std::string declared = {})
      : day_first_(day_first), is_past_(is_past), declared_(std::move(declared)) {}

  // Seconds since 1970-01-01 00:00, on the clock as it is written: a time zone is passed over.
  std::optional<double> operator()(std::string_view cell);

 private:
  bool day_first_;
  bool is_past_;
  std::string declared_;
  std::size_t last_format_ = 0;
};

// "2024-01-31", or "2024-01-31 14:05" unless it is midnight.
std::string date_text(double seconds);

// The seconds of "1:30", "2:05:10 PM", "3 days 04:00:00", "1h 30m", "90 min" or "PT1H30M".
std::optional<double> cell_duration(std::string_view cell);

}  // namespace ulmus
