#include <fmt/format.h>

#include "rig.hpp"

namespace dagwright::studies {
namespace {

/// Nodes go round the branches. Each follows its branch's last node, and some follow the node before too.
struct Shape {
  std::uint32_t nodes = 0;
  std::uint32_t branches = 1;
  std::uint32_t nodes_a_crossing = 0;
  Rig::KernelChoice kernel{};
  bool swaps_functions = false;

  std::string name() const {
    return fmt::format("{} nodes of {} ns and share {} on {} branches{}{}", nodes, kernel.time_ns,
                       kernel.share, branches,
                       nodes_a_crossing != 0 ? fmt::format(", crossing at every {}", nodes_a_crossing) : "",
                       swaps_functions ? ", with new functions" : "");
  }
};

class BatchOf {
 public:
  BatchOf(Rig& rig, const Shape& shape) : rig_(rig), shape_(shape), operations_(shape.nodes) {
    for (std::uint32_t node = 0; node < shape.nodes; ++node) {
      nodes_.push_back({{}, &operations_[node]});
      if (node < shape.branches) continue;
      edges_.push_back({node - shape.branches, node});
      if (shape.nodes_a_crossing != 0 && node % shape.nodes_a_crossing == 0)
        edges_.push_back({node % shape.branches == 0 ? node - 1 : node - shape.branches - 1, node});
    }
  }

  Batch next() {
    Rig::KernelChoice choice = shape_.kernel;
    choice.words = 2;
    choice.variant = shape_.swaps_functions ? ++rounds_ % 2 : 0;
    const Launch launch = rig_.kernel(choice);
    for (Operation& operation : operations_) operation = launch;
    return {nodes_, edges_};
  }

 private:
  Rig& rig_;
  Shape shape_;
  std::vector<Operation> operations_;
  std::vector<Batch::Node> nodes_;
  std::vector<Batch::Edge> edges_;
  std::size_t rounds_ = 0;
};

enum class Until : std::uint8_t { launched, done, each_is_done };

Probe launches_of(const Shape& shape, Until until) {
  constexpr std::array<const char*, 3> names{"launching", "running", "waiting for each of"};
  return rig_probe(fmt::format("{} batches of {}", names.at(index_of(until)), shape.name()), [=](Rig& rig) {
    const int count = shape.nodes > 20 ? 8 : 24;
    BatchOf batch(rig, shape);
    const BatchPlan plan = rig.plan(batch.next());
    rig.driver.launch_batch(rig.stream(), plan, batch.next());
    rig.drain();
    // Half of the kernels' time is left in, since not every branch may keep up.
    const Nanoseconds nominal_ns =
        until == Until::launched ? 0 : count * shape.kernel.time_ns * (shape.nodes / shape.branches) / 2;
    return rig.time_of([&] {
      for (int round = 0; round < count; ++round) {
        rig.driver.launch_batch(rig.stream(), plan, batch.next());
        if (until == Until::each_is_done) rig.drain();
      }
      if (until == Until::done) rig.drain();
    }) - nominal_ns;
  });
}

/// As in a new runtime: on a new thread, with no other plan alive. The first launch finishes the work.
Probe instantiation_of(const Shape& shape) {
  const auto instantiate = [=](const World& world) {
    Rig rig(world);
    BatchOf batch(rig, shape);
    rig.launch(0, {.words = 2});
    rig.drain();
    Nanoseconds time_ns = 0;
    rig.on_new_threads(1, [&](std::size_t /*thread*/) {
      time_ns = rig.time_of([&] {
        rig.driver.launch_batch(rig.stream(), rig.plan(batch.next()), batch.next());
        rig.drain();
      });
    });
    return time_ns;
  };
  return {"instantiating " + shape.name(), [=](Machine& machine) { return in_world(machine, instantiate); }};
}

}  // namespace

ProbeGroup batch_probes() {
  ProbeGroup group{"batches",
                   {{"batch_launch", 3'000},
                    {"batch_instantiate", 10'000},
                    {"batch_instantiate_node", 3'000},
                    {"batch_instantiate_branched_node", 1'000},
                    {"batch_instantiate_crossing", 1'000},
                    {"batch_start_interval", 200},
                    {"batch_rewrite_node", 300},
                    {"batch_replace_node", 1'000},
                    {"batch_branch", 500},
                    {"batch_branched_node", 100},
                    {"batch_crossing", 100},
                    {"batch_latency", 1'000},
                    {"branched_batch_latency", 1'000},
                    {"batch_dispatch", 500},
                    {"early_dispatch", 300},
                    {"crossing_latency", 300}}};
  for (const Shape& shape :
       {Shape{6}, {60}, {12, 3}, {60, 3}, {56, 7}, {60, 3, 2}, {60, 5, 1}, {60, 1, 0, {}, true}}) {
    group.probes.push_back(launches_of(shape, Until::launched));
    group.probes.push_back(launches_of(shape, Until::done));
  }
  for (const Shape& shape : {Shape{60, 1, 0, {3'000}},
                             {60, 1, 0, {3'000, 0.25}},
                             {60, 1, 0, {0, 0.25}},
                             {60, 3, 2, {3'000}},
                             {60, 2, 5, {1'000, 0.25}},
                             {12, 3, 0, {6'000}},
                             {60, 3, 1, {500, 0.3}},
                             {56, 7, 0, {4'000, 0.1}}}) {
    group.probes.push_back(launches_of(shape, Until::done));
  }
  for (const Shape& shape : {Shape{6}, {60}, {12, 3}})
    group.probes.push_back(launches_of(shape, Until::each_is_done));
  for (const Shape& shape : {Shape{6}, {60}, {12, 3}, {56, 7}, {60, 3, 2}, {60, 5, 1}})
    group.probes.push_back(instantiation_of(shape));
  return group;
}

}  // namespace dagwright::studies
