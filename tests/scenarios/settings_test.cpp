#include <gmock/gmock.h>

#include "dagwright/catalog.hpp"
#include "dagwright/models/cost_model.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using testing::HasSubstr;

TEST(Policies, ExtendFilesBesideThemAndPresets) {
  const TemporaryFolder folder;
  folder.write("base.yaml", "format: 1\nextends: direct\nlanes: 2\nhost_threads: 3");
  const Policy policy =
      load_policy(folder.write("mine.yaml", "extends: base.yaml\nlanes: 4"), {{"placement", "round-robin"}});
  EXPECT_EQ(policy.options, (OptionValues{{"batching", "off"},
                                          {"convoy_after", "64"},
                                          {"host_threads", "3"},
                                          {"kernel_cache", "bundled"},
                                          {"lanes", "4"},
                                          {"placement", "round-robin"}}));
}

TEST(Policies, ThatAreWrongNameThePlaceAndTheCause) {
  const TemporaryFolder folder;
  const auto error_of = [&](const char* text) {
    return input_error_of([&] { load_policy(folder.write("p.yaml", text)); });
  };
  EXPECT_THAT(error_of("lanes: 2\nextends: p.yaml"), HasSubstr("p.yaml:2:10: this policy extends itself"));
  EXPECT_THAT(error_of("extends: drect"),
              HasSubstr("p.yaml:1:10: unknown policy 'drect'; did you mean 'direct'?"));
  EXPECT_THAT(error_of("shortcuts: waiting"),
              HasSubstr("p.yaml:1:1: for scheduler native: unknown option 'shortcuts'"));
  EXPECT_THAT(error_of("lanes: 0"), HasSubstr("p.yaml:1:8: lanes cannot be '0'; choose from: 1 to 64"));
}

TEST(PoliciesAndModels, ThatExtendThemselvesByAnyRouteAreRefused) {
  const TemporaryFolder folder;
  const std::string first = folder.write("a.yaml", "extends: b.yaml");
  folder.write("b.yaml", "extends: ./link.yaml");
  std::filesystem::create_symlink(first, folder.path() / "link.yaml");
  EXPECT_THAT(input_error_of([&] { load_policy(first); }), HasSubstr(":1:10: this policy extends itself"));
  EXPECT_THAT(input_error_of([&] { load_model(first); }), HasSubstr(":1:10: this model extends itself"));
}

TEST(Models, ReadAlikeHoweverTheyAreSavedOrTyped) {
  const TemporaryFolder folder;
  const CostModel model =
      load_model(folder.write("m.yaml", "\ufeffdescription: d\u00e9j\u00e0\r\nlaunch: 9\u00b5S\r\n"));
  EXPECT_EQ(model.description, "d\u00e9j\u00e0");
  EXPECT_EQ(model.launch_ns, 9'000);
}

TEST(Models, TakeWhatTheyLeaveOutFromTheDefault) {
  const TemporaryFolder folder;
  const CostModel model = load_model(folder.write("m.yaml", "launch: 9 us"));
  EXPECT_EQ(model.launch_ns, 9'000);
  EXPECT_EQ(model.queue_depth, load_model(default_model).queue_depth);
}

TEST(Models, AreMeasuredOnlyUntilSomethingChanges) {
  const TemporaryFolder folder;
  const std::string measured = folder.write("measured.yaml", "basis: measured");
  EXPECT_TRUE(load_model(measured).measured);
  EXPECT_FALSE(load_model(measured, {{"launch", "1 us"}}).measured);
  EXPECT_FALSE(load_model(folder.write("changed.yaml", "extends: measured.yaml\nlaunch: 1 us")).measured);
}

TEST(Models, ReadBackWhatListPrints) {
  const std::vector<formats::SettingView> views = describe(load_model("h100-opencl"));
  formats::Overrides printed;
  for (const formats::SettingView& view : views) printed[view.key] = view.value;
  for (const formats::SettingView& view : describe(load_model(default_model, printed)))
    EXPECT_EQ(view.value, view.key == "basis" ? "estimated" : printed[view.key]) << view.key;
}

TEST(Models, ThatAreWrongNameTheKeyAndTheCause) {
  EXPECT_THAT(input_error_of([] { load_model(default_model, {{"lanch", "1 us"}}); }),
              HasSubstr("did you mean 'launch'?"));
  EXPECT_THAT(input_error_of([] { load_model(default_model, {{"launch", "3"}}); }),
              HasSubstr("model.launch: in '3': a time needs a unit"));
  EXPECT_THAT(input_error_of([] { load_model(default_model, {{"queue_depth", "0"}}); }),
              HasSubstr("must be from 1"));
}

}  // namespace
}  // namespace dagwright::test
