#include "dagwright/argument_mask.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "support/property.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using Bytes = std::vector<std::uint8_t>;
using testing::HasSubstr;

TEST(ArgumentMask, ReadsBitsLeastSignificantFirstAfterTheirCount) {
  EXPECT_EQ(decode_argument_mask(Bytes{10, 0, 0, 0, 0, 0, 0, 0, 2, 2}),
            (ArgumentMask{false, true, false, false, false, false, false, false, false, true}));
  EXPECT_EQ(decode_argument_mask(Bytes{2, 0, 0, 0, 0, 0, 0, 0, 0xfd}), (ArgumentMask{true, false}));
  EXPECT_EQ(decode_argument_mask({}), ArgumentMask{});
}

TEST(ArgumentMask, RefusesBytesThatEndTooSoon) {
  EXPECT_THAT(input_error_of([] { decode_argument_mask(Bytes{1, 0, 0}); }),
              HasSubstr("shorter than its 8-byte header"));
  EXPECT_THAT(input_error_of([] { decode_argument_mask(Bytes{9, 0, 0, 0, 0, 0, 0, 0, 1}); }),
              HasSubstr("counts 9 bits, but only 8"));
  EXPECT_THAT(input_error_of([] { decode_argument_mask(Bytes(9, 0xff)); }), HasSubstr("but only 8"));
}

TEST(ArgumentMask, OfAnyLengthLeavesALaunchJustTheOtherArguments) {
  check_property(300, [] {
    const auto mask = *rc::gen::scale(3, rc::gen::arbitrary<ArgumentMask>());
    const auto given = *rc::gen::container<std::vector<std::string>>(rc::gen::nonEmpty<std::string>());
    std::vector<std::string> expected;
    for (std::size_t index = 0; index < given.size(); ++index) {
      if (index >= mask.size() || !mask[index]) expected.push_back(given[index]);
    }
    std::vector<std::string> received;
    KernelDefinition kernel{.name = "k", .argument_mask = encode_argument_mask(mask)};
    kernel.host = [&](const LaunchShape& /*shape*/, const Arguments& arguments) {
      for (std::size_t index = 0; index < arguments.count(); ++index)
        received.emplace_back(static_cast<const char*>(arguments.data(index)), arguments.size(index));
    };
    OpenOptions options;
    options.policy_options["kernel_cache"] = *rc::gen::element<std::string>("split", "bundled");
    open(options).run([&](Runtime& runtime) {
      CommandGroup group = CommandGroup::launch(runtime.make_kernel(kernel), {});
      for (const std::string& bytes : given) group.argument_bytes(bytes.data(), bytes.size());
      runtime.make_queue().submit(group);
    });
    RC_ASSERT(received == expected);
  });
}

TEST(KernelCache, NeedsOneLookUpALaunchUnlessItIsSplitAndSomeKernelHasAMask) {
  const auto look_ups = [](const char* scenario, const char* policy) {
    return play_on({.policy = policy}, scenarios::load_scenario(scenario, {{"n", "10"}}))
        .counters[Work::cache_lookup];
  };
  EXPECT_EQ(look_ups("cached-launch", "default"), 10U);
  EXPECT_EQ(look_ups("cached-launch", "dpcpp-2024"), 10U);
  EXPECT_EQ(look_ups("cached-launch", "dpcpp-waiting-shortcuts"), 40U);
  EXPECT_EQ(look_ups("chain", "dpcpp-waiting-shortcuts"), 10U);
}

}  // namespace
}  // namespace dagwright::test
