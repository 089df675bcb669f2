#include "core/messages.hpp"

#include <filesystem>
#include <optional>
#include <string>

#include "core/files.hpp"
#include "plain.hpp"

namespace ulmus {
namespace {

using namespace plain;

TEST(Messages, EachFrontEndSpellsOptionsItself) {
  const Message message{
      .place = {.file = "t.csv", .line = 3, .column = 2, .column_name = "z"},
      .cause = phrase("{} is {:.1f}, not {}", option("n_hidden"), 0.25, "--n-hidden"),
      .advice = {phrase("use {}", option("target", "none")), phrase("lower {}", option("C"))}};
  EXPECT_EQ(to_text(message),
            "t.csv: line 3, column 'z': --n-hidden is 0.2, not --n-hidden; use --target none, or "
            "lower --C");
  // A user's text stays as it is, and advice that needs an absent option goes.
  const auto as_name = [](const OptionMention& mention) {
    return mention.name == "target" ? std::nullopt : std::optional(mention.name);
  };
  EXPECT_EQ(to_text(message, as_name),
            "t.csv: line 3, column 'z': n_hidden is 0.2, not --n-hidden; lower C");
}

TEST(Messages, AnErrorHasItsCodePlaceAndOption) {
  Blobs data = blobs(30, 4, 30);
  const Message memory =
      message_of([&] { fit({.max_memory = 1000}, data.x, data.labels, {.method = Method::elm}); });
  EXPECT_EQ(memory.advice, lowering({"n_hidden"}));
  EXPECT_EQ(message_of([] { validate({.pretrain = true}); }).code, MessageCode::bad_option);
  data.x(4, 2) = infinity;
  EXPECT_EQ(message_of([&] { fit({}, data.x, data.labels); }).place,
            (Place{.row = 5, .column = 3}));
}

TEST(Messages, OnlyBadDataGetsTheNameOfItsFile) {
  EXPECT_THROW(in_file("f", [] { fail("bad"); }), FileError);
  EXPECT_ERROR(in_file("outer", [] { in_file("-", [] { fail_at({.line = 2}, "bad"); }); }),
               "standard input: line 2: bad");
  EXPECT_EQ(error_of([] { in_file("f", [] { fail_option("bad"); }); }), "bad");
  EXPECT_THROW(in_file("f", [] { throw OptionError("mine"); }), OptionError);
}

TEST(Messages, CancelledKeepsItsTypeWhileAFileIsRead) {
  const std::string path = testing::TempDir() + "ulmus-cancelled.csv";
  std::string text = "a,b,y\n";
  for (int i = 0; i < 20'000; ++i) text += fmt::format("{},{},{}\n", i % 7, i % 5, i % 2);
  write_file(path, text);
  const Options elm{.method = Method::elm, .n_hidden = 5};
  const Model model = fit_file({}, path, {}, elm).model;
  for (const std::int64_t memory : {500'000, 1'000'000'000}) {  // In batches, and whole.
    const Context context{.max_memory = memory, .cancelled = [] { return true; }};
    EXPECT_THROW(fit_file(context, path, {}, elm), Cancelled);
    EXPECT_THROW(predict_file(context, model, path, {}, path), Cancelled);
  }
  std::filesystem::remove(path);
}

}  // namespace

}  // namespace ulmus
