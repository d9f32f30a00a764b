#include <charconv>
#include <utility>

#include "dagwright/error.hpp"
#include "strategy.hpp"

namespace dagwright::check {
namespace {

constexpr std::string_view token_prefix = "s2";

/// Past its choices it goes round the options, which is fair.
class FixedSchedule final : public Strategy {
 public:
  explicit FixedSchedule(Choices choices) : choices_(std::move(choices)) {}

  bool begin() override { return !std::exchange(begun_, true); }

  std::size_t pick(std::size_t options, std::span<const Action> /*steps*/) override {
    const std::size_t choice = made_ < choices_.size() ? choices_[made_] : made_;
    ++made_;
    return choice % options;
  }

 private:
  Choices choices_;
  std::size_t made_ = 0;
  bool begun_ = false;
};

}  // namespace

void refuse_unrepeatable() {
  throw InputError(
      "the program did not repeat itself under the same schedule, so it cannot be searched; it may share "
      "data outside the platform's primitives, or leave a live value out of a checkpoint or of fields()");
}

std::unique_ptr<Strategy> fixed(Choices choices) {
  return std::make_unique<FixedSchedule>(std::move(choices));
}

// After the prefix, a choice below 26 is a letter, and any other is its digits and a dot.

std::string token_of(const Choices& choices) {
  std::string token(token_prefix);
  token += '-';
  for (const std::uint32_t choice : choices) {
    token += choice < 26 ? std::string(1, static_cast<char>('a' + choice)) : std::to_string(choice) + ".";
  }
  return token;
}

Choices choices_of(std::string_view token) {
  const auto refuse = [] {
    throw InputError("this is not a replay token; copy the whole of one that check printed");
  };
  if (!token.starts_with(std::string(token_prefix) + "-")) refuse();
  Choices choices;
  const char* const last = token.data() + token.size();
  for (const char* next = token.data() + token_prefix.size() + 1; next != last; ++next) {
    auto choice = static_cast<std::uint32_t>(*next - 'a');
    if (choice >= 26) {
      const auto [end, status] = std::from_chars(next, last, choice);
      if (status != std::errc() || end == last || *end != '.') refuse();
      next = end;
    }
    choices.push_back(choice);
  }
  return choices;
}

}  // namespace dagwright::check
