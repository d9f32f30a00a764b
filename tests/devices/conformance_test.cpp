// What `driver.hpp` promises, asked of every driver with no runtime in between.

#include <gmock/gmock.h>

#include <array>
#include <cstring>
#include <deque>
#include <map>

#include "dagwright/scenarios/data_kernel.hpp"
#include "dagwright/seams/platform.hpp"
#include "devices/on_each_device.hpp"

namespace dagwright::test {
namespace {

using Words = std::array<std::uint64_t, 16>;

constexpr Nanoseconds slow_ns = 20'000'000;
constexpr std::size_t digest_word = 15;

/// Kernels that hash one word into another. Each is also done on a mirror at once, in the order of the calls.
class Bench {
 public:
  explicit Bench(const World& world)
      : platform(world.platform),
        driver(world.driver),
        streams{driver.create_stream({}, Priority::normal), driver.create_stream({}, Priority::high),
                driver.create_stream({}, Priority::low)},
        events{driver.create_event({}), driver.create_event({})},
        words(static_cast<std::uint64_t*>(driver.allocate(MemoryKind::device, {}, sizeof(Words)))) {}
  Bench(const Bench&) = delete;
  Bench& operator=(const Bench&) = delete;

  ~Bench() {
    for (const Stream stream : streams) driver.wait(stream);
    for (const BatchPlan plan : plans) driver.destroy_plan(plan);
    for (const Stream stream : streams) driver.destroy(stream);
    for (const DriverEvent event : events) driver.destroy(event);
    for (const auto& [variant, function] : functions_) driver.destroy(function);
    driver.free(MemoryKind::device, {}, words);
  }

  Launch hash(std::size_t from, std::size_t to, Nanoseconds time_ns = 0, std::size_t variant = 0) {
    if (!functions_.contains(variant))
      functions_[variant] =
          driver.compile({}, definitions_.emplace_back(scenarios::define_data_kernel(variant, 2, {})));
    Launch launch(functions_[variant], scenarios::shape_for(0, 0), {time_ns});
    const std::array uses{scenarios::word_use(8, AccessMode::read),
                          scenarios::word_use(8, AccessMode::write)};
    launch.arguments.add(++launches_);
    launch.arguments.add(time_ns);
    launch.arguments.add(words + digest_word);
    launch.arguments.add(uses);
    launch.arguments.add(words + from);
    launch.arguments.add(words + to);
    const std::array mirrored{reinterpret_cast<std::byte*>(&mirror.at(from)),
                              reinterpret_cast<std::byte*>(&mirror.at(to))};
    scenarios::carry_data(launches_, mirror[digest_word], uses, mirrored);
    return launch;
  }

  void launch(std::size_t stream, std::size_t from, std::size_t to, Nanoseconds time_ns = 0) {
    driver.launch(streams.at(stream), {}, hash(from, to, time_ns));
  }

  void link(std::size_t from, std::size_t to) {
    driver.record(streams.at(from), events[0]);
    driver.flush(streams.at(from));
    driver.stream_wait(streams.at(to), events[0]);
  }

  /// It waits only for that stream.
  void expect_mirrored(std::size_t stream = 0) {
    Words seen{};
    driver.copy(streams.at(stream), {}, {seen.data(), words, sizeof seen, true});
    driver.wait(streams.at(stream));
    if (driver.traits().executes) {
      EXPECT_EQ(seen, mirror);
    }
  }

  Platform& platform;
  Driver& driver;
  const std::array<Stream, 3> streams;
  const std::array<DriverEvent, 2> events;
  std::uint64_t* const words;
  Words mirror{};
  std::vector<BatchPlan> plans;

 private:
  std::deque<KernelDefinition> definitions_;
  std::map<std::size_t, Function> functions_;
  std::uint64_t launches_ = 0;
};

class Conformance : public testing::TestWithParam<std::string> {
 protected:
  static OpenOptions options() {
    if (GetParam() != "sim_that_needs_flushes") return {.device = GetParam()};
    return {.model = "h100-opencl",
            .model_costs = {{"flushes_itself", "false"}, {"hardware_queues", "1"}, {"queue_depth", "4"}}};
  }

  void SetUp() override {
    if (const std::string reason = why_missing(options().device); !reason.empty()) GTEST_SKIP() << reason;
  }

  static void on_bench(const std::function<void(Bench&)>& body, const OpenOptions& machine = options()) {
    const RunReport report = open(machine).run_bare([&](const World& world) {
      Bench bench(world);
      body(bench);
    });
    EXPECT_EQ(report.ending, RunReport::Ending::completed);
  }
};

TEST_P(Conformance, NewMemoryIsZeroEvenWhereItWasUsed) {
  on_bench([](Bench& bench) {
    for (const MemoryKind kind :
         {MemoryKind::device, MemoryKind::device, MemoryKind::pinned, MemoryKind::pinned}) {
      if (kind == MemoryKind::pinned && !bench.driver.traits().reaches_pinned) continue;
      void* const memory = bench.driver.allocate(kind, {}, sizeof(Words));
      bench.driver.copy(bench.streams[0], {}, {bench.words, memory, sizeof(Words)});
      bench.driver.fill(bench.streams[0], {}, {memory, sizeof(Words), 0xff});
      bench.expect_mirrored();
      bench.driver.free(kind, {}, memory);
    }
  });
}

TEST_P(Conformance, AStreamRunsKernelsFillsAndCopiesInOrder) {
  on_bench([](Bench& bench) {
    bench.launch(0, 0, 1, slow_ns);
    bench.driver.copy(bench.streams[0], {}, {bench.words + 2, bench.words + 1, 8});
    bench.mirror[2] = bench.mirror[1];
    bench.driver.fill(bench.streams[0], {}, {bench.words + 1, 8, 0});
    bench.mirror[1] = 0;
    bench.launch(0, 2, 3);
    bench.expect_mirrored();
  });
}

TEST_P(Conformance, AFillRepeatsOneTwoOrFourBytesAndTouchesNoOthers) {
  on_bench([](Bench& bench) {
    constexpr std::uint32_t pattern = 0x84838281;
    for (const std::size_t width : {1, 2, 4}) {
      const std::size_t first = 17 * width;
      bench.driver.fill(bench.streams[0], {},
                        {reinterpret_cast<std::byte*>(bench.words) + first, 3 * width, pattern,
                         static_cast<std::uint32_t>(width)});
      for (std::size_t place = first; place < first + 3 * width; place += width)
        std::memcpy(reinterpret_cast<std::byte*>(bench.mirror.data()) + place, &pattern, width);
    }
    bench.expect_mirrored();
  });
}

TEST_P(Conformance, AStreamTakesFarMoreThanItsDepthAndEachLaunchKeepsItsArguments) {
  on_bench([](Bench& bench) {
    bench.launch(0, 0, 0, slow_ns);
    for (std::size_t step = 0; step < 3000; ++step) bench.launch(0, step % 7, (step + 1) % 7);
    bench.expect_mirrored();
  });
}

TEST_P(Conformance, AStreamWaitsForAnEventOfAnother) {
  on_bench([](Bench& bench) {
    bench.launch(1, 0, 1, slow_ns);
    bench.link(1, 2);
    bench.launch(2, 1, 2);
    bench.expect_mirrored(2);
  });
}

TEST_P(Conformance, AStreamWaitsForWhatTheEventStoodForAtTheTime) {
  on_bench([](Bench& bench) {
    bench.launch(0, 0, 1, slow_ns);
    bench.launch(1, 2, 3);
    bench.link(1, 0);
    bench.driver.wait(bench.events[0]);
    // Were the first wait to take up the new record, the two streams would wait for each other.
    bench.launch(0, 3, 4);
    bench.link(0, 1);
    bench.launch(1, 4, 5);
    bench.expect_mirrored(1);
  });
}

TEST_P(Conformance, AQuerySaysYesOnlyOnceTheWorkIsDone) {
  on_bench([](Bench& bench) {
    for (const bool asks_stream : {false, true, true}) {
      const Launch slow = bench.hash(0, 0, slow_ns);
      const Nanoseconds began_ns = bench.platform.now();
      bench.driver.launch(bench.streams[1], {}, slow);
      bench.driver.record(bench.streams[1], bench.events[0]);
      bench.driver.flush(bench.streams[1]);
      bench.platform.poll_until([&] {
        return asks_stream ? bench.driver.query(bench.streams[1]) : bench.driver.query(bench.events[0]);
      });
      // A CPU's kernels count cycles at a rate that they only guess.
      EXPECT_TRUE(!bench.driver.traits().executes || bench.platform.now() - began_ns > slow_ns / 4);
      bench.expect_mirrored(0);
    }
    bench.platform.poll_until([&] { return bench.driver.query(bench.streams[2]); });
  });
}

TEST_P(Conformance, AWaitForAnEventFlushesItsStream) {
  on_bench([](Bench& bench) {
    bench.launch(1, 0, 1, slow_ns);
    bench.driver.record(bench.streams[1], bench.events[1]);
    bench.driver.wait(bench.events[1]);
    EXPECT_TRUE(bench.driver.query(bench.events[1]));
    bench.expect_mirrored(0);
  });
}

TEST_P(Conformance, PageableCopiesKeepTheirPlaceInTheStream) {
  on_bench([](Bench& bench) {
    std::uint64_t on_host = 0;
    bench.launch(0, 0, 1, slow_ns);
    bench.driver.copy(bench.streams[0], {}, {&on_host, bench.words + 1, 8, true});
    bench.driver.copy(bench.streams[0], {}, {bench.words + 2, &on_host, 8, true});
    bench.mirror[2] = bench.mirror[1];
    bench.expect_mirrored();
  });
}

TEST_P(Conformance, NewThreadsMayEachFeedAStreamAndWaitOnOneEvent) {
  on_bench([](Bench& bench) {
    bench.launch(0, 0, 0, slow_ns);
    bench.driver.record(bench.streams[0], bench.events[0]);
    std::vector<ThreadId> threads;
    for (std::size_t stream = 0; stream < bench.streams.size(); ++stream) {
      std::vector<Launch> launches{bench.hash(0, stream + 1)};
      while (launches.size() < 500) launches.push_back(bench.hash(stream + 1, stream + 1));
      threads.push_back(bench.platform.spawn("feeder", [&bench, launches, own = bench.streams.at(stream)] {
        bench.driver.wait(bench.events[0]);
        for (const Launch& launch : launches) bench.driver.launch(own, {}, launch);
        bench.driver.wait(own);
      }));
    }
    for (const ThreadId thread : threads) bench.platform.join(thread);
    bench.expect_mirrored();
  });
}

TEST_P(Conformance, ABatchKeepsItsEdgesAndMayBeRewrittenWhileItRuns) {
  on_bench([](Bench& bench) {
    const std::array<Batch::Edge, 5> edges{{{0, 1}, {0, 2}, {1, 3}, {2, 3}, {3, 4}}};
    std::array<Operation, 5> operations;
    std::array<Batch::Node, 5> nodes{};
    for (std::size_t node = 0; node < nodes.size(); ++node) nodes.at(node).operation = &operations.at(node);
    if (!bench.driver.traits().batches) GTEST_SKIP() << "this driver has no batches";
    for (std::uint32_t round = 0; round < 40; ++round) {
      const std::size_t variant = round % 3 / 2;
      operations = {bench.hash(3, 0, round < 2 ? slow_ns : 0), bench.hash(0, 1, 50'000, variant),
                    bench.hash(0, 2 + 6 * variant), bench.hash(1, 3),
                    Fill{bench.words + variant, 8, round, 4}};
      bench.mirror.at(variant) = std::uint64_t{round} << 32 | round;
      if (round == 0) bench.plans.push_back(bench.driver.instantiate({}, {nodes, edges}));
      bench.driver.launch_batch(bench.streams[0], bench.plans[0], {nodes, edges});
    }
    bench.launch(0, 3, 4);
    bench.expect_mirrored();
  });
}

TEST_P(Conformance, TimedEventsMeasureTheWorkBetweenThem) {
  OpenOptions timed = options();
  timed.timed = true;
  on_bench(
      [](Bench& bench) {
        const Launch slow = bench.hash(0, 0, slow_ns);
        const Nanoseconds began_ns = bench.platform.now();
        bench.driver.record(bench.streams[0], bench.events[0]);
        bench.driver.launch(bench.streams[0], {}, slow);
        bench.driver.record(bench.streams[0], bench.events[1]);
        bench.driver.wait(bench.events[1]);
        if (!bench.driver.traits().timed_events) {
          EXPECT_THROW(bench.driver.time_between(bench.events[0], bench.events[1]), DeviceError);
          return;
        }
        EXPECT_THAT(bench.driver.time_between(bench.events[0], bench.events[1]),
                    testing::AllOf(testing::Gt(slow_ns / 4),
                                   testing::Le((bench.platform.now() - began_ns) * 101 / 100)));
      },
      timed);
}

TEST_P(Conformance, RunningOutOfMemoryIsAnErrorThatLeavesTheDeviceUsable) {
  on_bench([](Bench& bench) {
    EXPECT_THROW(bench.driver.allocate(MemoryKind::device, {}, std::size_t{1} << 50), DeviceError);
    bench.launch(0, 0, 1);
    bench.expect_mirrored();
  });
}

INSTANTIATE_TEST_SUITE_P(, Conformance,
                         testing::Values("sim", "sim_that_needs_flushes", "null", "host", "opencl", "cuda",
                                         "hip"),
                         device_name);

}  // namespace
}  // namespace dagwright::test
