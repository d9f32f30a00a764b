#include <rapidcheck.h>

#include "random_program.hpp"
#include "support/property.hpp"
#include "sycl_test.hpp"

namespace dagwright::test {
namespace {

RandomStep random_step() {
  const auto below = [](size_t end) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, end)); };
  const size_t size = 1 + below(RandomStep::buffer_size);
  const auto place = [&] {
    return RandomStep::Place{below(RandomStep::buffers), below(RandomStep::buffer_size - size + 1),
                             below(2) == 0};
  };
  return {static_cast<RandomStep::Kind>(below(5)), below(2) == 0, size, place(), place()};
}

}  // namespace

SYCL_TEST(SyclProperty, ARandomProgramGivesWhatItsStepsWouldInSequence) {
  check_property(150, [] {
    const auto steps = *rc::gen::container<std::vector<RandomStep>>(rc::gen::exec(random_step));
    RC_ASSERT(run_with_sycl(steps) == run_in_sequence(steps));
  });
}

}  // namespace dagwright::test
