#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "dagwright/formats/yaml.hpp"
#include "dagwright/scenarios/unroll.hpp"
#include "support/property.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(Expressions, FollowPrecedenceAndUnits) {
  const formats::Scope scope{{{"size", {2, 0}}, {"pause", {5000, 1}}}, {}, {"i"}};
  const std::array<std::int64_t, 1> indexes{7};
  const std::map<std::string, std::int64_t> numbers{
      {"1 + 2 * 3 - 4", 3}, {"(1 + 2) * -i", -21}, {"i % 4 == 3", 1},  {"i / 2 >= 4", 0},
      {"4 KiB + 1", 4097},  {"1.5kb", 1500},       {"i MiB", 7 << 20}, {"pause / 1 us", 5}};
  for (const auto& [text, value] : numbers)
    EXPECT_EQ(parse_number(text, {}, scope).evaluate(indexes), value) << text;
  const std::map<std::string, std::int64_t> times{{"1.5 us", 1500},
                                                  {"20us", 20'000},
                                                  {"20 \u00b5s", 20'000},
                                                  {"20\u03bcs", 20'000},
                                                  {"20\u202f\u039cS", 20'000},
                                                  {"0", 0},
                                                  {".25 MS", 250'000},
                                                  {"442 us * size / 100", 8840},
                                                  {"pause * i + 1 ns", 35'001},
                                                  {"(i + 1) s", 8'000'000'000}};
  for (const auto& [text, value] : times)
    EXPECT_EQ(parse_time(text, {}, scope).evaluate(indexes), value) << text;
}

TEST(Expressions, ReadBackEveryTimeThatIsWritten) {
  check_property(200, [] {
    const auto time_ns = *rc::gen::inRange<std::int64_t>(0, 1'000'000) *
                         *rc::gen::element<std::int64_t>(1, 100, 1'000, 1'000'000);
    RC_ASSERT(formats::parse_time(formats::exact_time(time_ns), {}).evaluate() == time_ns);
  });
}

TEST(Yaml, QuotedTextReadsBackUnchanged) {
  for (const std::string text :
       {"a: \"b\" #c", "x<'y'>\\n", "line\nbreak\t\x01", "caf\u00e9 \u2028 \U0001f600", "- [{*&!"}) {
    EXPECT_EQ(formats::Document({"", "key: " + formats::yaml_quoted(text)}).root().find("key")->text("key"),
              text);
  }
}

TEST(ScenarioFiles, ReadAlikeHoweverTheyAreSavedOrTyped) {
  const auto result = [](const std::string& text) {
    const scenarios::PlayResult played = play_on({}, scenario_of(text));
    return std::pair(played.elapsed_ns, played.checksum);
  };
  const auto clean =
      result("buffers: {a: 4 KiB}\nthreads:\n  main:\n    - {kernel: k, time: 20 us, read_write: [a]}\n");
  EXPECT_EQ(result("\ufeffbuffers: {a: 4kib}\r\nthreads:\r\n  main:\r\n    - {kernel: k, time: "
                   "20\u00a0\u00b5s, read_write: a}\r\n"),
            clean);
  EXPECT_EQ(result("---\nbuffers:\n  no: {size: 4096}\nthreads:\n  r\u00e9gie: {kernel: y, time: 20US, "
                   "read_write: no}"),
            clean);
  EXPECT_EQ(
      result(
          R"({"format": 1, "buffers": {"a": 4096}, "threads": {"main": [{"kernel": "k", "time": "20 us", "read_write": ["a"]}]}})"),
      clean);
}

TEST(ScenarioFiles, OfEveryShippedNameLoad) {
  ASSERT_GT(scenarios::shipped_scenarios().size(), 30U);
  for (const std::string& name : names_of(scenarios::shipped_scenarios()))
    EXPECT_NE(scenarios::load_scenario(name).description, "");
}

struct BadFile {
  const char* text;
  const char* place;
  const char* cause;
};

std::string error_of(const std::string& text) {
  return input_error_of([&] { studies::run_scenario(scenario_of(text), {}); });
}

TEST(BadScenarios, NameThePlaceAndTheCause) {
  const std::vector<BadFile> files{
      {"", "1:1", "the file is empty"},
      {"buffers: {a: 8}", "1:1", "needs 'threads'"},
      {"thread: {}", "1:1", "did you mean 'threads'?"},
      {"format: 2\nthreads: {}", "1:9", "reads format 1"},
      {"threads: {main: []}", "1:10", "submits nothing"},
      {"threads:\n\tmain: []", "2:1", "tab"},
      {"threads: {main: [{kernel: k}", "2:1", "bad YAML"},
      {"threads: {}\nthreads: {}", "2:1", "duplicate key 'threads'"},
      {"threads: {}\n---\nthreads: {}", "2:1", "second YAML document"},
      {"description: caf\xe9\nthreads: {}", "1:18", "not UTF-8"},
      {"queues: {s: {priority: hihg}}\nthreads: {}", "1:24", "did you mean 'high'?"},
      {"queues: {s: {device: 1}}\nthreads: {}", "1:22", "must be from 0 to 0"},
      {"queues: {s: {in_order: yes}}\nthreads: {}", "1:24", "true or false"},
      {"buffers: {q: 8}\nthreads: {}", "1:11", "already names a queue"},
      {"buffers: {a: 4 kilos}\nthreads: {}", "1:14", "unknown unit 'kilos'"},
      {"buffers: {a: 4 us}\nthreads: {}", "1:14", "not a time"},
      {"buffers: {a: 0}\nthreads: {}", "1:14", "must be from 1"},
      {"buffers: {a: 8, b: {within: a, offset: 4, size: 5}}\nthreads: {}", "1:20", "ends at byte 9"},
      {"buffers: {a: {within: a, size: 8}}\nthreads: {}", "1:14", "lies within itself"},
      {"kernels: {k: {share: 25}}\nthreads: {}", "1:22", "at most 1"},
      {"kernels: {k: {args: 2, eliminated: [2]}}\nthreads: {}", "1:37", "from 0 to 1"},
      {"params: {n: 9223372036854775807 + 1}\nthreads: {}", "1:13", "overflow"},
      {"params: {n: 9000000000000 GiB}\nthreads: {}", "1:13", "overflow"},
      {"params: {n: (0 - 9223372036854775807 - 1) / -1}\nthreads: {}", "1:13", "overflow"},
      {"params: {n: 1 % 0}\nthreads: {}", "1:13", "division by zero"},
      {"params: {n: 1,5, m: 2}\nthreads: {}", "1:15", "after a comma"},
      {"params:\n  n: (1,5 us)\nthreads: {}", "2:6", "a comma is not part of a number"},
      {"kernels:\n  k:\n    share: 0,5\nthreads: {}", "3:12", "not a comma"},
      {"kernels: {k: {source: '{}', params: 1e39}}\nthreads: {main: {kernel: k}}", "1:37", "fit in a float"},
      {"kernels: {k: {source: '{}', params: 1e999}}\nthreads: {main: {kernel: k}}", "1:37",
       "fit in a double"},
      {"threads:\n  main:\n    - kernel: k\n    \t- kernel: j", "4:5", "tab"},
      {"threads:\n  main:\n    - kernel:\u00a0k\n      time: 1 us", "3:14", "no-break space"},
      {"threads: {main: {kernel: k, time: 1 us, time: 2 us}}", "1:41", "duplicate key 'time'"},
      {"description: \u00e9\r\nparams: {\u00e9t\u00e9: \xe9}", "2:15", "not UTF-8"},
  };
  for (const BadFile& file : files) {
    EXPECT_THAT(error_of(file.text),
                testing::AllOf(StartsWith(fmt::format("test.yaml:{}: ", file.place)), HasSubstr(file.cause)))
        << file.text;
  }
}

TEST(BadSteps, NameTheLineAndTheCause) {
  const std::map<std::string, std::string> steps{
      {"{kernal: k}", "did you mean 'kernel'?"},
      {"{kernel: k, raed: [a]}", "did you mean 'read'?"},
      {"{kernel: k, wait: q}", "both kernel and wait"},
      {"{kernel: k, read: [aa]}", "unknown buffer or memory 'aa'"},
      {"{kernel: k, read: [u]}", "needs an index"},
      {"{kernel: k, read: [a(0)]}", "takes no index"},
      {"{kernel: k(1)}", "listed under kernels with a count"},
      {"{work: 1 / 2 ms}", "do not make a time"},
      {"{work: 5 / 10}", "a time needs a unit"},
      {"{kernel: k, time: 5}", "a time needs a unit"},
      {"{kernel: k, time: 1,5 us}", "after a comma"},
      {"{kernel: k, time: 0 - 1 us}", "negative"},
      {"{kernel: k, after: [e]}", "never binds"},
      {"{kernel: k, event: a}", "declared as buffer"},
      {"{kernel: k, queue: far, write: [p]}", "cannot reach"},
      {"{kernel: k, read: [h]}", "pageable"},
      {"{host_task: t, read: [p]}", "device memory"},
      {"{host_task: t, do: [{kernel: k}]}", "a host task cannot kernel"},
      {"{host_task: t, do: [{throw: x}, {set: f}]}", "nothing can follow throw"},
      {"{host_task: t, do: [{lock: m}]}", "ends without unlocking m"},
      {"{throw: x}", "only in a host task"},
      {"{copy: a}", "needs 'to'"},
      {"{copy: a, to: a}", "overlap"},
      {"{fill: a, bytes: 9}", "must be from 1 to 8"},
      {"{repeat: 3, index: i, do: [{kernel: k, read: [u(i)]}]}", "u(2) is out of range"},
      {"{repeat: 3, index: i, do: [{work: 1 us / (1 - i)}]}", "division by zero"},
      {"{repeat: m, do: []}", "unknown param or index 'm'"},
      {"{destroy: a}, {kernel: k, read: [a]}", "used after destroy"},
      {"{free: h}, {work: 1 us, read: h}", "used after free"},
      {"{free: h}, {host_task: t, do: {work: 1 us, read: h}}", "used after free"},
      {"{destroy: a}, {copy: host, to: a}", "used after destroy"},
      {"{destroy: a}, {acquire: a}", "used after destroy"},
      {"{kernel: k, event: e(0)}, {repeat: 1, index: i, do: {query: e(1 / i)}}", "division by zero"},
      {"{free: p}, {free: p}", "used after free"},
      {"{release: a}", "holds no accessor"},
      {"{acquire: a}, {kernel: k, write: [a]}", "without releasing a"},
      {"{unlock: m}", "has not locked it"},
      {"{host_task: t, do: [{await: go}]}, {lock: m}", "without unlocking m"},
  };
  for (const auto& [step, cause] : steps) {
    const std::string text = fmt::format(R"(devices: 2
queues: {{q: {{}}, far: {{device: 1}}}}
buffers: {{a: 8, u: {{size: 8, count: 2}}}}
memory: {{p: 8, h: {{size: 8, place: pageable}}}}
threads: {{other: [{{await: never}}], main: [{}]}})",
                                         step);
    const auto names_the_fault = testing::AllOf(StartsWith("test.yaml:5:"), HasSubstr(cause));
    EXPECT_THAT(error_of(text), names_the_fault) << "run: " << step;
    EXPECT_THAT(input_error_of([&] { unroll(scenario_of(text)); }), names_the_fault) << "check: " << step;
  }
}

TEST(BadScenarios, ThatSubmitNothingAreRefusedHoweverTheirStepsAreSkipped) {
  const auto loading_error = [](const std::string& steps) {
    return input_error_of([&] {
      scenarios::load_scenario(TemporaryFolder().write("s.yaml", "threads: {main: " + steps + "}"));
    });
  };
  for (const char* const steps :
       {"{work: 1 us}", "{wait: q}", "{kernel: k, when: 0}", "{repeat: 0, do: {kernel: k}}",
        "{repeat: 9, index: i, do: {kernel: k, when: i > 8}}", "{repeat: 1000000000000, do: {flush: q}}"})
    EXPECT_THAT(loading_error(steps), HasSubstr("s.yaml:1:17: the scenario submits nothing")) << steps;
  EXPECT_EQ(loading_error("{repeat: 9, index: i, do: {kernel: k, when: i == 8}}"), "no error");
}

}  // namespace
}  // namespace dagwright::test
