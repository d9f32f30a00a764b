// Made-up programs, in which each kind of a scheduler's work weighs differently. None is a shipped workload.

#include <fmt/format.h>

#include "dagwright/studies/run.hpp"
#include "probe.hpp"

namespace dagwright::studies {
namespace {

struct Program {
  std::string name;
  std::string text;
  bool uses_device = true;
};

/// Looks random, and is less than `count`.
std::string scattered(int salt, int count) {
  return fmt::format("(i * i + {} * i) % 1009 % {}", 2 * salt + 1, count);
}

Program over_buffers(const char* step, int buffers, int reads, int count, bool recurs) {
  const auto pick = [&](int salt) {
    return recurs ? fmt::format("b((i + {}) % {})", 2 * salt, buffers)
                  : fmt::format("b({})", scattered(salt, buffers));
  };
  std::vector<std::string> read;
  for (int salt = 1; salt <= reads; ++salt) read.push_back(pick(salt));
  return {fmt::format("{} {}s over {} {} buffers, each reading {}", count, step, buffers,
                      recurs ? "rotating" : "scattered", reads),
          fmt::format(
              "buffers: {{b: {{size: 64, count: {}}}}}\n"
              "threads: {{main: [{{repeat: {}, index: i, do: [{{{}: k, read: [{}], read_write: [{}]}}]}}]}}",
              buffers, count, step, fmt::join(read, ", "), pick(0)),
          std::string_view(step) == "kernel"};
}

Program behind_a_gate(int count) {
  return {fmt::format("{} host tasks behind a gate", count),
          fmt::format(R"(
buffers: {{b: {{size: 64, count: 2}}}}
threads:
  main:
    - {{host_task: gate, write: [b(0 .. 1)], do: [{{await: open}}]}}
    - {{repeat: {}, index: i, do: [{{host_task: h, read: [b(1 - i % 2)], read_write: [b(i % 2)]}}]}}
    - {{set: open}})",
                      count),
          false};
}

std::vector<Program> programs() {
  return {over_buffers("kernel", 2, 0, 1500, false),
          over_buffers("kernel", 3, 1, 6000, true),
          over_buffers("kernel", 3, 1, 300, true),
          over_buffers("kernel", 5, 0, 600, false),
          over_buffers("kernel", 20, 0, 2000, true),
          over_buffers("kernel", 32, 0, 7000, true),
          over_buffers("kernel", 7, 2, 1500, true),
          over_buffers("kernel", 24, 1, 1500, false),
          over_buffers("kernel", 9, 4, 200, false),
          over_buffers("kernel", 11, 4, 300, true),
          over_buffers("host_task", 1, 0, 300, false),
          behind_a_gate(250),
          behind_a_gate(900),
          {"three kernels in order", R"(
queues: {s: {in_order: true}}
memory: {p: 64, r: 64}
kernels: {k: {count: 3}}
threads: {main: [{repeat: 6000, index: i, do: [{kernel: k(i % 3), read: [r], write: [p]}]}]})"},
          {"five kernels in no order", fmt::format(R"(
queues: {{s: {{in_order: true}}}}
kernels: {{k: {{count: 5}}}}
threads: {{main: [{{repeat: 3000, index: i, do: [{{kernel: k({})}}]}}]}})",
                                                   scattered(0, 5))},
          {"two queues that trade events", R"(
queues: {s: {in_order: true, count: 2}}
memory: {p: {size: 64, count: 2}}
threads:
  main:
    - repeat: 300
      index: i
      do:
        - {kernel: k, queue: s(i % 2), after: [e(1 - i % 2)], read_write: [p(i % 2)]}
        - {repeat: 3, do: [{kernel: l, queue: s(i % 2), read_write: [p(i % 2)]}]}
        - {kernel: k, queue: s(i % 2), read_write: [p(i % 2)], event: e(i % 2)})"},
          {"short bursts and waits", R"(
buffers: {b: 64, c: 64}
threads:
  main:
    - repeat: 200
      index: i
      do: [{repeat: 1 + i % 3, do: [{kernel: k, read: [c], read_write: [b], event: e}]}, {wait: e}])"},
          {"kernels with some host tasks", R"(
queues: {s: {in_order: true}}
memory: {p: 64}
threads:
  main:
    - repeat: 200
      index: i
      do: [{repeat: 1 + i % 2, do: [{kernel: k, write: [p]}]}, {host_task: h}, {wait: s, when: i % 25 == 0}])"}};
}

Probe probe_of(const Program& program, const std::string& policy, bool on_null) {
  const auto scenario =
      std::make_shared<const scenarios::Scenario>(scenarios::parse_scenario({"probe", program.text}));
  const auto run = [=](Machine& machine) {
    machine.set_policy(policy);
    const RunResult result = run_once(*scenario, machine);
    if (result.outcome != Outcome::completed)
      throw DeviceError(
          fmt::format("a benchmark ended in {}: {}", name_of(result.outcome), result.explanation));
    return result.play.elapsed_ns;
  };
  // With no driver to wait for, a scheduler's threads contend far more than they do on a device.
  constexpr double weight_on_null = 0.2;
  return {fmt::format("{}{}: {}", policy, on_null ? " on null" : "", program.name), run, on_null,
          on_null && program.uses_device ? weight_on_null : 1};
}

ProbeGroup group_for(const std::string& scheduler, const std::vector<std::string>& policies) {
  ProbeGroup group{.name = scheduler, .most_rounds = 10, .pull_to_guess = 0.015};
  for (const auto& [kind, each_ns] : {std::pair("submits", 400.0),
                                      {"accesses", 100},
                                      {"edges", 30},
                                      {"walk_visits", 30},
                                      {"list_scans", 2},
                                      {"retires", 300},
                                      {"bypassed", 30},
                                      {"issues", 300},
                                      {"batched", 50},
                                      {"fences", 100},
                                      {"driver_calls", 500},
                                      {"lock_moves", 100},
                                      {"cold_threads", 100'000},
                                      {"cold_starts", 50'000}}) {
    group.costs.push_back({fmt::format("{}.per_1000_{}", scheduler, kind), 1000 * each_ns});
  }
  for (const Program& program : programs()) {
    for (const std::string& policy : policies) {
      if (policy == policies.front() || !program.uses_device)
        group.probes.push_back(probe_of(program, policy, true));
      if (program.uses_device) group.probes.push_back(probe_of(program, policy, false));
    }
  }
  return group;
}

Program with_kernel(const char* name, const char* keys) {
  return {name,
          fmt::format("kernels: {{k: {{{}}}}}\nthreads: {{main: [{{repeat: 1000, do: [{{kernel: k}}]}}]}}",
                      keys)};
}

}  // namespace

std::vector<ProbeGroup> scheduler_probes() {
  const Program idle{"steps that do nothing",
                     "threads: {main: [{repeat: 5000, index: i, do: [{kernel: k, when: i < 0}]}]}", false};
  std::vector groups{ProbeGroup{"the player", {{"per_player_step", 20}}, {probe_of(idle, "direct", true)}},
                     group_for("native", {"direct", "default"}), group_for("acpp", {"acpp-2024"}),
                     group_for("dpcpp", {"dpcpp-2024"})};
  ProbeGroup& native = groups[1];
  native.costs.insert(native.costs.end(), {{"per_argument_kib", 200}, {"lock_handoff", 100}});
  ProbeGroup& dpcpp = groups[3];
  dpcpp.costs.push_back({"per_cache_lookup", 10});
  native.probes.push_back(probe_of(with_kernel("few arguments", "args: 1"), "direct", true));
  native.probes.push_back(probe_of(with_kernel("many arguments", "args: 64"), "direct", true));
  dpcpp.probes.push_back(probe_of(with_kernel("no eliminated argument", "args: 2"), "dpcpp-2024", true));
  dpcpp.probes.push_back(
      probe_of(with_kernel("an eliminated argument", "args: 3, eliminated: [1]"), "dpcpp-2024", true));
  return groups;
}

}  // namespace dagwright::studies
