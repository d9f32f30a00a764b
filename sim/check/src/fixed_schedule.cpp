#include <utility>

#include "dagwright/error.hpp"
#include "strategy.hpp"

namespace dagwright::check {
namespace {

/// Past its choices it goes round the options, which is fair.
class FixedSchedule final : public Strategy {
 public:
  explicit FixedSchedule(Choices choices) : choices_(std::move(choices)) {}

  std::size_t pick(std::size_t options, std::span<const Action> /*steps*/) override {
    const std::size_t choice = made_ < choices_.size() ? choices_[made_] : made_;
    ++made_;
    return choice % options;
  }

 private:
  Choices choices_;
  std::size_t made_ = 0;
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

}  // namespace dagwright::check
