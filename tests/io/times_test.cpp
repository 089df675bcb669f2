#include "io/times.hpp"

#include "plain.hpp"

namespace ulmus {
namespace {

constexpr double fourth_of_march_2024 = 1'709'510'400;

TEST(Dates, AreReadInTheUsualSpellings) {
  DateReader read(true);
  for (const char* cell :
       {"2024-03-04", "2024/3/4", "04/03/2024", "4/3/24", "04.03.2024", "04.03.24", "4 March 2024",
        "04-Mar-24", "Mar 4, 2024", "Mon, 4 Mar 2024", "20240304"}) {
    EXPECT_EQ(read(cell), fourth_of_march_2024) << cell;
  }
  EXPECT_EQ(DateReader(false)("3/4/2024"), fourth_of_march_2024);
  for (const char* cell : {"2024-03-04 14:05", "2024-03-04T14:05:00.000Z", "4/3/2024 2:05:00 PM",
                           "4/3/2024\u00a02:05\u202fPM", "2024-03-04 14:05:00+01:00"}) {
    EXPECT_EQ(read(cell), fourth_of_march_2024 + 14 * 3600 + 5 * 60) << cell;
  }
  for (const char* cell : {"", "March", "2024-02-30", "1.2.10", "2024-03-04 25:00", "555-12-3456"})
    EXPECT_EQ(read(cell), std::nullopt) << cell;
}

TEST(Dates, FollowADeclaredFormat) {
  DateReader usual(false);
  EXPECT_EQ(DateReader(false, false, "%y%m%d%H%M")("24110210057"), usual("2024-11-02 10:05:07"));
  EXPECT_EQ(DateReader(false, false, "%y-%d-%m %H:%M:")("24-02-11 12:05:07.5 AM"),
            usual("2024-11-02 00:05:07.5"));
  EXPECT_EQ(DateReader(false, true)("7/20/68"), usual("1968-07-20"));
}

TEST(Durations, AreReadAsSeconds) {
  for (const char* cell : {"1:30", "01:30:00", "1h 30m", "90 min", "90\u00a0min", "1.5 hours",
                           "PT1H30M", "0 days 01:30:00"})
    EXPECT_EQ(cell_duration(cell), 5400) << cell;
  EXPECT_EQ(cell_duration("-1.02:30:00"), -26.5 * 3600);
  EXPECT_EQ(cell_duration("-1 day, 23:00:00"), -3600);
  for (const char* cell : {"", "90", "3 apples", "1:5", "P1M", "h"})
    EXPECT_EQ(cell_duration(cell), std::nullopt) << cell;
}

}  // namespace
}  // namespace ulmus
