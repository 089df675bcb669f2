// Numbers that are written with a unit, such as "56 kg" and "USD 5,615".
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace ulmus {

struct Quantity {
  double value = 0;
  std::string unit{};  // In one spelling for "lb", "Lbs" and "lb."; empty for a plain number.
};

// The unit of counts such as "12k" and "1.2M", whose values are multiplied out.
inline constexpr std::string_view abbreviated_count = "k/M/B";

// A unit follows its number. Only a currency may come first, as "Q3" and "Store 12" are names.
std::optional<Quantity> cell_quantity(std::string_view cell, char decimal);

// How many of the unit `to` make one `from`, if they are the same, or are both metric weights,
// lengths or volumes.
std::optional<double> unit_ratio(std::string_view from, std::string_view to);

// The number of this unit in a cell, which may have none, or one that converts.
std::optional<double> number_in(std::string_view unit, std::string_view cell, char decimal);

}  // namespace ulmus
