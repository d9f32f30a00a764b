#include "support/random_scenario.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <array>
#include <vector>

#include "support/property.hpp"

namespace dagwright::test {
namespace {

int below(int limit) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, limit)); }

template <class T, std::size_t Count>
T one_of(const std::array<T, Count>& choices) {
  return choices.at(below(Count));
}

// Edges that are unaligned, and closer together than a word, are deliberate.
constexpr const char* buffers = R"(buffers:
  a: 64
  b: 64
  c: {size: 5, count: 2}
  low: {within: a, offset: 0, size: 32}
  high: {within: a, offset: 32, size: 32}
  odd: {within: a, offset: 29, size: 14}
  part: {within: b, offset: 8, size: 16, count: 2}
)";
constexpr std::array buffer_names{"a", "b", "c(0)", "c(1)", "low", "high", "odd", "part(0)", "part(1)"};
constexpr std::array modes{"read", "write", "read_write"};

/// Threads share queues and buffers. Each has its own untracked memory, and chains every command that uses
/// it through the event `token`. No thread blocks while it holds an accessor or the mutex.
class ThreadWriter {
 public:
  ThreadWriter(int thread, const RandomScenarios& kind) : thread_(thread), kind_(kind) {}

  std::string steps() {
    std::vector<std::string> steps{"{barrier: q0, event: token}", "{barrier: q0, event: e(0)}"};
    for (int left = *rc::gen::inRange(1, kind_.max_steps + 1); left > 0; --left) steps.push_back(step());
    return fmt::format("    - {}\n", fmt::join(steps, "\n    - "));
  }

 private:
  std::string step() {
    switch (below(16)) {
      case 0:
        return fmt::format("{{wait: q{}}}", below(4));
      case 1:
        return fmt::format("{{{}: e({})}}",
                           one_of(std::array{"wait", "query", kind_.polls ? "poll" : "wait"}), below(3));
      case 2: {
        const char* const buffer = one_of(buffer_names);
        return fmt::format("{{acquire: {0}, mode: {1}}}\n    - {2}\n    - {{release: {0}}}", buffer,
                           one_of(modes), command());
      }
      case 3:
        return fmt::format("{{lock: m}}\n    - {}\n    - {{unlock: m}}", command());
      case 4:
        return fmt::format("{{repeat: {}, do: [{}]}}", 1 + below(300), kernel());
      case 5:
        return fmt::format("{{repeat: {}, do: [{}, {}]}}", 1 + below(12), command(), command());
      default:
        return command();
    }
  }

  std::string command() {
    const std::string queue = fmt::format("queue: q{}", below(4));
    switch (below(12)) {
      case 0:
        return fmt::format("{{barrier: q{}{}}}", below(4), events());
      case 1:
        return fmt::format("{{fill: {}, bytes: {}, {}{}}}", one_of(buffer_names), 1 + below(5), queue,
                           events());
      case 2:
        return fmt::format("{{fill: {}, {}{}}}", one_of(buffer_names), queue, events());
      case 3: {
        constexpr std::array pairs{"a, to: b",          "odd, to: part(1)", "low, to: high",
                                   "part(0), to: c(1)", "host, to: odd",    "b, to: a"};
        return fmt::format("{{copy: {}, {}{}}}", one_of(pairs), queue, events());
      }
      case 4:
      case 5:
        return fmt::format("{{{}, after: [token], event: token}}", untracked_command(queue));
      case 6:
      case 7: {
        constexpr std::array extras{"", "", ", time: 20 us", ", do: [{lock: m}, {unlock: m}]",
                                    ", do: [{throw: planned}]"};
        return fmt::format("{{host_task: h, {}{}{}{}}}", queue, accesses(), events(), one_of(extras));
      }
      default:
        return kernel();
    }
  }

  std::string untracked_command(const std::string& queue) const {
    const std::array places{fmt::format("near({})", thread_), fmt::format("far({})", thread_),
                            fmt::format("pinned({})", thread_), fmt::format("pageable({})", thread_),
                            std::string("a")};
    const int from = below(places.size());
    switch (below(5)) {
      case 0:
        return fmt::format("kernel: k(0), queue: q{}, read: [b], read_write: [{}]", below(2),
                           places[kind_.pinned_memory ? 2 * below(2) : 0]);
      case 1:
        return fmt::format("host_task: h, {}, read_write: [{}]", queue, places.at(2 + below(2)));
      case 2:
        return fmt::format("fill: {}, queue: q{}", places[kind_.pinned_memory ? 1 + below(2) : 1],
                           2 + below(2));
      default:
        return fmt::format("copy: {}, to: {}, {}", places.at(from),
                           places.at((from + 1 + below(4)) % places.size()), queue);
    }
  }

  static std::string kernel() {
    return fmt::format("{{kernel: k({}), queue: q{}{}{}{}}}", below(2), below(4), accesses(), events(),
                       below(4) == 0 ? ", time: 15 us" : "");
  }

  static std::string accesses() {
    std::string text;
    for (const char* const mode : modes) {
      if (below(2) == 1) text += fmt::format(", {}: [{}]", mode, one_of(buffer_names));
    }
    return text;
  }

  static std::string events() {
    const std::string after = below(3) == 2 ? fmt::format(", after: [e({})]", below(3)) : "";
    return after + (below(3) == 2 ? fmt::format(", event: e({})", below(3)) : "");
  }

  int thread_;
  const RandomScenarios& kind_;
};

std::string draw_scenario(const RandomScenarios& kind) {
  std::string text = fmt::format(R"(devices: 2
shared_context: {}
queues:
  q0: {{}}
  q1: {{in_order: true, priority: high}}
  q2: {{device: 1}}
  q3: {{in_order: true, device: 1}}
{}memory:
  near: {{size: 64, count: {threads}}}
  far: {{size: 64, count: {threads}, place: 1}}
  pinned: {{size: 64, count: {threads}, place: pinned}}
  pageable: {{size: 64, count: {threads}, place: pageable}}
kernels:
  k: {{count: 2}}
threads:
)",
                                 below(2) == 1, buffers, fmt::arg("threads", kind.max_threads));
  const int threads = 1 + below(kind.max_threads);
  for (int thread = 0; thread < threads; ++thread)
    text += fmt::format("  t{}:\n{}", thread, ThreadWriter(thread, kind).steps());
  return text;
}

}  // namespace

void for_random_scenarios(const RandomScenarios& kind,
                          const std::function<bool(const std::string& text)>& holds) {
  check_property(kind.count, [&] {
    const std::string text = *rc::gen::exec([&] { return draw_scenario(kind); });
    RC_LOG(text);
    RC_ASSERT(holds(text));
  });
}

}  // namespace dagwright::test
