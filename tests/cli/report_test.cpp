// --trace and --report. Pages are drawn by headless Chromium, and judged by the document that results.

#include <unistd.h>

#include <map>
#include <set>

#include "cli/command_line.hpp"

namespace dagwright::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Not;

constexpr const char* awkward = R"yaml(
buffers: {a: 8}
threads:
  "<img src=x onerror=\"document.title='run'+'over'\">":
    - {kernel: "say <!-- \"it's\" &amp; \\ -->", write: [a], time: 1 ms}
    - {host_task: "</script><script>document.title='run'+'over'</script>", read: [a], time: 2 ms}
)yaml";

class Pictures : public CommandLine {
 protected:
  /// With the scripts and their data taken out.
  std::string drawn(const std::string& arguments, const std::string& view = "") const {
    const Reply reply = dagwright(arguments + " --report page.html");
    EXPECT_LE(reply.code, 1) << reply.error;
    const Reply browser = shell(fmt::format(
        "chromium --headless {} --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --user-data-dir=profile --enable-logging=stderr "
        "--dump-dom \"file://$PWD/page.html{}\"",
        geteuid() == 0 ? "--no-sandbox" : "", view));
    EXPECT_THAT(browser.error, Not(HasSubstr(":CONSOLE")));
    EXPECT_THAT(browser.out, Not(HasSubstr("<title>runover")));
    return browser.out.substr(std::min(browser.out.size(), browser.out.rfind("</script>")));
  }

  json trace_of(const std::string& arguments) const {
    const Reply reply = dagwright("run " + arguments + " --trace trace.json");
    EXPECT_EQ(reply.code, 0) << reply.error;
    return json::parse(contents("trace.json"))["traceEvents"];
  }
};

class Pages : public Pictures {
 protected:
  void SetUp() override {
    if (shell("command -v chromium").code != 0) GTEST_SKIP() << "chromium is not installed";
  }
};

Nanoseconds ns_of(const json& microseconds) { return std::llround(1000 * microseconds.get<double>()); }

TEST_F(Pictures, ATraceNestsOnEachThreadAndEveryArrowJoinsTwoSlices) {
  for (const char* const run :
       {"md-step --set steps=30", "halo --set steps=20 --policy acpp-2024",
        "host-alternate --set n=50 --on host", "accessors-from-two-threads", "chain --set n=500 --on null"}) {
    SCOPED_TRACE(run);
    std::map<json, std::vector<Nanoseconds>> open_until_ns;
    std::set<std::pair<json, Nanoseconds>> starts;
    std::map<json, std::map<json, Nanoseconds>> arrows;
    for (const json& event : trace_of(run)) {
      if (event["ph"] == "M") continue;
      const Nanoseconds begin_ns = ns_of(event["ts"]);
      if (event["ph"] != "X") {
        EXPECT_TRUE(starts.contains({event["tid"], begin_ns})) << event;
        arrows[event["id"]][event["ph"]] = begin_ns;
        continue;
      }
      starts.emplace(event["tid"], begin_ns);
      std::vector<Nanoseconds>& around = open_until_ns[event["tid"]];
      while (!around.empty() && around.back() <= begin_ns) around.pop_back();
      EXPECT_TRUE(around.empty() || begin_ns + ns_of(event["dur"]) <= around.back()) << event;
      around.push_back(begin_ns + ns_of(event["dur"]));
    }
    EXPECT_GE(arrows.size(),
              dagwright(std::string("run --json ") + run).json()["commands"].get<std::size_t>());
    for (auto& [id, ends] : arrows) EXPECT_LE(ends.at("s"), ends.at("f"));
  }
}

TEST_F(Pictures, RecordingDoesNotChangeASimulation) {
  EXPECT_EQ(dagwright("run md-step --set steps=50 --json --trace trace.json").out,
            dagwright("run md-step --set steps=50 --json").out);
}

TEST_F(Pictures, AwkwardNamesStayTextInATrace) {
  folder.write("odd.yaml", awkward);
  std::set<std::string> names;
  for (const json& event : trace_of("odd.yaml")) names.insert(event["name"].get<std::string>());
  EXPECT_THAT(names, testing::Contains(R"(say <!-- "it's" &amp; \ -->)"));
}

TEST_F(Pictures, ARunThatCannotBeDrawnIsRefused) {
  EXPECT_THAT(dagwright("run chain --trace nowhere/trace.json").error,
              HasSubstr("its folder does not exist"));
  EXPECT_THAT(dagwright("check chain --report nowhere/page.html").error,
              HasSubstr("its folder does not exist"));
  const Reply reply = dagwright("run chain --set n=1100000 --report page.html");
  EXPECT_EQ(reply.code, 2);
  EXPECT_THAT(reply.error, HasSubstr("too long to record"));
  EXPECT_FALSE(std::filesystem::exists(folder.path() / "page.html"));
}

TEST_F(Pictures, NoOutputReplacesAnInputOrAnotherAndEachKeepsItsPermissions) {
  folder.write("app.yaml", awkward);
  folder.write("m.yaml", "launch: 1 us");
  for (const char* const arguments :
       {"run app.yaml --report ./app.yaml", "run app.yaml --model m.yaml --trace m.yaml",
        "check app.yaml --dot app.yaml", "compare app.yaml --vary model=m.yaml --csv m.yaml",
        "verify app.yaml --on host --report app.yaml", "run app.yaml --trace x --report x",
        "run app.yaml --report .", "run app.yaml --report ''"}) {
    const Reply reply = dagwright(arguments);
    EXPECT_EQ(reply.code, 2) << arguments;
    EXPECT_EQ(reply.out, "");
  }
  EXPECT_EQ(contents("app.yaml") + contents("m.yaml"), awkward + std::string("launch: 1 us"));
  EXPECT_EQ(
      shell(fmt::format("touch x && chmod 600 x && '{}' run chain --set n=1 --trace x >log && stat -c %a x",
                        command_path()))
          .out,
      "600\n");
}

TEST_F(Pages, OfARunShowsTheTimelineAndNamesAsText) {
  folder.write("odd.yaml", awkward);
  EXPECT_THAT(
      drawn("run odd.yaml", "#1000-6000"),
      AllOf(HasSubstr("<canvas"), HasSubstr("5 µs from 1 µs"), HasSubstr("Why device 0 sat idle for 6"),
            HasSubstr("The critical path"), HasSubstr("&lt;/script&gt;&lt;script&gt;document.title"),
            HasSubstr("say &lt;!-- \"it's\" &amp;amp; \\ --&gt;"), Not(HasSubstr("<img"))));
}

TEST_F(Pages, OfALargeRunAHangAndAnEmptyOneAreDrawn) {
  EXPECT_THAT(drawn("run stencil --set steps=25000"),
              AllOf(HasSubstr("100,000 commands"), HasSubstr("The critical path")));
  EXPECT_THAT(drawn("run accessor-held-while-waiting"),
              AllOf(HasSubstr("deadlock"), HasSubstr("is held by thread main"), HasSubstr("<canvas")));
  folder.write("idle.yaml", "threads: {main: [{lock: m}, {work: 1 ms}, {unlock: m}]}");
  EXPECT_THAT(drawn("run idle.yaml"), HasSubstr("0 commands"));
}

TEST_F(Pages, OfAComparisonHasBarsAndCurves) {
  const std::string page =
      drawn("compare stencil --set steps=50 --vary policy=default,direct --vary 'grain=0 us,5 us,20 us'");
  EXPECT_THAT(page, AllOf(HasSubstr("<polyline"), HasSubstr("class=\"bar\""),
                          HasSubstr("policy=direct, grain=5 us: "), Not(HasSubstr("NaN"))));
}

TEST_F(Pages, OfACheckHasTheCycleAndTheSchedule) {
  EXPECT_THAT(drawn("check accessors-in-opposite-order two-threads-wait copy-overtakes-kernel"),
              AllOf(HasSubstr("path cycle"), HasSubstr("is held by"), HasSubstr("Step 1 of"),
                    HasSubstr("proved"), HasSubstr("program-race")));
}

TEST_F(Pages, OfAVerificationSetsPredictionsAgainstMeasurements) {
  EXPECT_THAT(drawn("verify round-trip --on host --runs 1 --vary n=10,1000"),
              AllOf(HasSubstr("predicted against measured"), HasSubstr("<circle"), HasSubstr("allowed"),
                    Not(HasSubstr("NaN"))));
}

}  // namespace
}  // namespace dagwright::test
