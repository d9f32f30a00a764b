#include <gtest/gtest.h>

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/platform.hpp"
#include "dagwright/sim/simulation.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

constexpr double ms = 1e6;
constexpr double overheads = 1e5;

/// A program written straight against the driver.
class BareProgram {
 public:
  explicit BareProgram(const World& world)
      : driver(world.driver),
        platform_(world.platform),
        function_(driver.compile({}, definition())),
        began_ns_(platform_.now()) {}

  Stream stream(Priority priority = Priority::normal) { return driver.create_stream({}, priority); }
  Launch kernel(double time_ns, double share = 0) const {
    return {function_, {}, {static_cast<Nanoseconds>(time_ns), share}};
  }
  void launch(Stream stream, double time_ns, double share = 0) {
    driver.launch(stream, {}, kernel(time_ns, share));
  }
  double elapsed_ns() { return static_cast<double>(platform_.now() - began_ns_); }

  Driver& driver;

 private:
  /// Kernels may still be running when the program ends.
  static const KernelDefinition& definition() {
    static const KernelDefinition empty;
    return empty;
  }

  Platform& platform_;
  Function function_;
  Nanoseconds began_ns_;
};

/// Negative if the program hangs.
double time_of(const formats::Overrides& costs, const std::function<void(BareProgram&)>& body) {
  const CostModel model = load_model(default_model, costs);
  double elapsed_ns = -1;
  sim::Simulation(model, {}).run([&](const World& world) {
    BareProgram program(world);
    body(program);
    elapsed_ns = program.elapsed_ns();
  });
  return elapsed_ns;
}

TEST(ModelledDriver, AddsUpTheCostsOfALaunchAndSynchronise) {
  const formats::Overrides costs{{"stream_create", "0"},          {"launch", "1 ns"},
                                 {"launch_latency", "20 ns"},     {"dispatch", "200 ns"},
                                 {"block_overhead", "100 ns"},    {"grid_start", "0"},
                                 {"completion_latency", "50 us"}, {"synchronize", "600 us"}};
  EXPECT_EQ(time_of(costs,
                    [](BareProgram& program) {
                      const Stream stream = program.stream();
                      program.launch(stream, 4000);
                      program.driver.wait(stream);
                    }),
            654'321);
}

double two_kernels_with_share(double share) {
  return time_of({}, [&](BareProgram& program) {
    const std::array streams{program.stream(), program.stream()};
    for (const Stream stream : streams) program.launch(stream, ms, share);
    for (const Stream stream : streams) program.driver.wait(stream);
  });
}

TEST(ModelledDriver, OverlapsKernelsOnlyWhileSlotsAreFree) {
  EXPECT_NEAR(two_kernels_with_share(0.5), ms, overheads);
  EXPECT_NEAR(two_kernels_with_share(0.6), 2 * ms, overheads);
}

TEST(ModelledDriver, GivesFreeSlotsToTheHigherPriority) {
  const auto last_kernel_done = [](Priority priority) {
    return time_of({}, [&](BareProgram& program) {
      const std::array streams{program.stream(), program.stream(), program.stream(priority)};
      for (const Stream stream : streams) program.launch(stream, ms, 1);
      program.driver.wait(streams[2]);
    });
  };
  EXPECT_NEAR(last_kernel_done(Priority::high), 2 * ms, overheads);
  EXPECT_NEAR(last_kernel_done(Priority::normal), 3 * ms, overheads);
}

TEST(ModelledDriver, BlocksALaunchWhileItsStreamIsFull) {
  EXPECT_NEAR(time_of({{"queue_depth", "2"}},
                      [](BareProgram& program) {
                        const Stream stream = program.stream();
                        for (int launch = 0; launch < 5; ++launch) program.launch(stream, ms);
                      }),
              3 * ms, overheads);
}

TEST(ModelledDriver, HoldsUpAStreamBehindAnotherOnTheirHardwareQueue) {
  const auto short_kernel_done = [](const char* queues) {
    return time_of({{"hardware_queues", queues}}, [](BareProgram& program) {
      const std::array streams{program.stream(), program.stream()};
      program.launch(streams[0], ms);
      program.launch(streams[0], ms);
      program.launch(streams[1], 0);
      program.driver.wait(streams[1]);
    });
  };
  EXPECT_NEAR(short_kernel_done("1"), ms, overheads);
  EXPECT_NEAR(short_kernel_done("2"), 0, overheads);
}

TEST(ModelledDriver, HangsOnAnUnflushedProducerIfItNeedsFlushes) {
  const auto consumer_done = [](const char* needs_flush) {
    return time_of({{"needs_flush", needs_flush}}, [](BareProgram& program) {
      const std::array streams{program.stream(), program.stream()};
      const DriverEvent event = program.driver.create_event({});
      program.launch(streams[0], ms);
      program.driver.record(streams[0], event);
      program.driver.stream_wait(streams[1], event);
      program.driver.wait(streams[1]);
    });
  };
  EXPECT_NEAR(consumer_done("false"), ms, overheads);
  EXPECT_LT(consumer_done("true"), 0);
}

TEST(ModelledDriver, BlocksAPageableCopyAndAFreeBehindEarlierWork) {
  const auto after_a_kernel = [](const char* hidden_edge, const char* on, bool copies) {
    return time_of({{hidden_edge, on}}, [&](BareProgram& program) {
      const Stream stream = program.stream();
      void* const device = program.driver.allocate(MemoryKind::device, {}, 1);
      static char pageable = 0;
      program.launch(stream, ms);
      copies ? program.driver.copy(stream, {}, {&pageable, device, 1})
             : program.driver.free(MemoryKind::device, {}, device);
    });
  };
  EXPECT_NEAR(after_a_kernel("pageable_copy_blocks", "true", true), ms, overheads);
  EXPECT_NEAR(after_a_kernel("pageable_copy_blocks", "false", true), 0, overheads);
  EXPECT_NEAR(after_a_kernel("free_synchronizes", "true", false), ms, overheads);
  EXPECT_NEAR(after_a_kernel("free_synchronizes", "false", false), 0, overheads);
}

TEST(ModelledDriver, RunsTheBranchesOfABatchTogether) {
  EXPECT_NEAR(time_of({{"batch_instantiate", "0"}},
                      [](BareProgram& program) {
                        const Operation launch = program.kernel(ms);
                        const std::vector<Batch::Node> nodes(4, {CommandId::none, &launch});
                        const std::vector<Batch::Edge> edges{{0, 1}, {0, 2}, {1, 3}, {2, 3}};
                        const Stream stream = program.stream();
                        program.driver.launch_batch(stream, program.driver.instantiate({}, {nodes, edges}),
                                                    {nodes, edges});
                        program.driver.wait(stream);
                      }),
              3 * ms, overheads);
}

}  // namespace
}  // namespace dagwright::test
