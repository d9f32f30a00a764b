#include "small_programs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace dagwright::studies {
namespace {

using Lengths = std::array<std::size_t, 2>;

bool is_command(const SmallStep& step) { return step.kind <= StepKind::barrier; }

/// What may be the next step of a thread, the plainest first.
class NextSteps {
 public:
  NextSteps(const SmallProgram& program, std::size_t thread, const Lengths& lengths)
      : steps_left_(static_cast<int>(lengths[thread] - program[thread].size())) {
    for (const std::vector<SmallStep>& steps : program) {
      if (std::ranges::any_of(steps, [](const SmallStep& step) { return step.buffer.has_value(); }))
        buffers_ = 2;
    }
    for (std::size_t step = 0; step < program[thread].size(); ++step) {
      if (is_command(program[thread][step])) events_.emplace_back(step);
    }
  }

  std::vector<SmallStep> of(StepKind kind) const {
    std::vector<SmallStep> steps{{kind}};
    if (kind != StepKind::accessor) steps.push_back({kind, true});
    if (kind == StepKind::wait) {
      for (const int event : events_) steps.push_back({.kind = kind, .event = event});
      return steps;
    }
    if (kind == StepKind::kernel || kind == StepKind::host_task || kind == StepKind::accessor) {
      add_forms(steps, 2 * buffers_, [](SmallStep& step, int form) {
        step.buffer = form / 2;
        step.only_reads = form % 2 == 1;
      });
    }
    if (kind == StepKind::accessor) {
      steps.erase(steps.begin());
      add_forms(steps, steps_left_ - 1, [](SmallStep& step, int form) { step.held_for = form + 1; });
    } else {
      add_forms(steps, static_cast<int>(events_.size()),
                [&](SmallStep& step, int form) { step.event = events_[form]; });
    }
    return steps;
  }

 private:
  /// Appends `forms` changed copies of each step.
  static void add_forms(std::vector<SmallStep>& steps, int forms,
                        const std::function<void(SmallStep&, int)>& change) {
    const std::vector<SmallStep> plain = steps;
    for (int form = 0; form < forms; ++form) {
      for (const SmallStep& step : plain) change(steps.emplace_back(step), form);
    }
  }

  int steps_left_;
  int buffers_ = 1;
  std::vector<int> events_;
};

/// Of two programs that differ only in which thread is which, one is.
bool is_canonical(const SmallProgram& program) {
  if (program[0].size() != program[1].size()) return true;
  SmallProgram swapped{program[1], program[0]};
  std::optional<int> first_used;
  for (std::vector<SmallStep>& steps : swapped) {
    for (SmallStep& step : steps) {
      if (!first_used) first_used = step.buffer;
      if (step.buffer) step.buffer = step.buffer == first_used ? 0 : 1;
    }
  }
  return program <= swapped;
}

/// What a step has beyond the plainest of its kind.
int details_of(const SmallStep& step) {
  const bool optional_access = step.buffer && step.kind != StepKind::accessor;
  return (optional_access ? 1 : 0) + step.buffer.value_or(0) + (step.in_order ? 1 : 0) + (step.event ? 1 : 0);
}

constexpr int most_details_of_a_step = 4;

/// Lists the programs of these lengths that have just so many details.
struct Lister {
  const ProgramSpace& space;
  const std::function<bool(const SmallProgram&)>& visit;
  Lengths lengths;
  SmallProgram program{};

  bool extend(int details_left) {
    const std::size_t steps_left = lengths[0] + lengths[1] - program[0].size() - program[1].size();
    if (details_left < 0 || details_left > most_details_of_a_step * static_cast<int>(steps_left)) return true;
    if (steps_left == 0) return !is_canonical(program) || visit(program);
    const std::size_t thread = program[0].size() < lengths[0] ? 0 : 1;
    const NextSteps next(program, thread, lengths);
    for (const StepKind kind : space.kinds) {
      std::vector<SmallStep> steps = next.of(kind);
      // Programs that spread their details over their steps are the easier to read.
      std::ranges::stable_partition(steps, [](const SmallStep& step) { return details_of(step) == 1; });
      for (const SmallStep& step : steps) {
        program[thread].push_back(step);
        if (!extend(details_left - details_of(step))) return false;
        program[thread].pop_back();
      }
    }
    return true;
  }
};

std::size_t longest_second_thread(const ProgramSpace& space, std::size_t steps) {
  return space.threads == 1 ? 0 : steps / 2;
}

class ScenarioText {
 public:
  explicit ScenarioText(const SmallProgram& program) {
    for (std::size_t thread = 0; thread < program.size() && !program[thread].empty(); ++thread) {
      threads_ += thread == 0 ? "  main:\n" : "  other:\n";
      add_thread(program[thread]);
    }
  }

  std::string text() const {
    std::string text = "format: 1\n";
    for (const auto& [section, entries] :
         {std::pair("queues", queues_), {"buffers", buffers_}, {"memory", memory_}}) {
      if (!entries.empty()) text += fmt::format("{}: {{{}}}\n", section, fmt::join(entries, ", "));
    }
    return text + "threads:\n" + threads_;
  }

 private:
  void add_thread(const std::vector<SmallStep>& steps) {
    const int first = number_ + 1;
    for (int index = 0; index < std::ssize(steps); ++index) {
      ++number_;
      std::string line = line_of(steps[index], first);
      if (std::ranges::any_of(steps, [&](const SmallStep& later) { return later.event == index; }))
        line += fmt::format(", event: e{}", number_);
      threads_ += fmt::format("    - {{{}}}\n", line);
      for (int held = index; held >= 0; --held) {
        if (steps[held].kind == StepKind::accessor && held + steps[held].held_for == index)
          threads_ += fmt::format("    - {{release: {}}}\n", buffer_of(steps[held]));
      }
    }
  }

  std::string line_of(const SmallStep& step, int threads_first_number) {
    const char* const mode = step.only_reads ? "read" : "read_write";
    const std::string event = step.event ? fmt::format("e{}", threads_first_number + *step.event) : "";
    if (step.kind == StepKind::accessor) return fmt::format("acquire: {}, mode: {}", buffer_of(step), mode);
    if (step.kind == StepKind::wait) return fmt::format("wait: {}", step.event ? event : queue_of(step));

    std::string line = "barrier: " + queue_of(step);
    if (step.kind == StepKind::kernel) line = fmt::format("kernel: k{}, queue: {}", number_, queue_of(step));
    if (step.kind == StepKind::host_task)
      line = fmt::format("host_task: h{}, queue: {}", number_, queue_of(step));
    if (step.kind == StepKind::shortcut) {
      // Each has memory of its own, so none can race.
      line = fmt::format("fill: p{}, queue: {}", number_, queue_of(step));
      memory_.insert(fmt::format("p{}: 8", number_));
    }
    if (step.buffer) line += fmt::format(", {}: [{}]", mode, buffer_of(step));
    return step.event ? fmt::format("{}, after: [{}]", line, event) : line;
  }

  std::string queue_of(const SmallStep& step) {
    queues_.insert(step.in_order ? "s: {in_order: true}" : "q: {}");
    return step.in_order ? "s" : "q";
  }

  std::string buffer_of(const SmallStep& step) {
    std::string name = step.buffer == 0 ? "a" : "b";
    buffers_.insert(name + ": 8");
    return name;
  }

  std::set<std::string> queues_;
  std::set<std::string> buffers_;
  std::set<std::string> memory_;
  std::string threads_;
  int number_ = 0;
};

}  // namespace

void for_each_program(const ProgramSpace& space, const std::function<bool(const SmallProgram&)>& visit) {
  for (std::size_t steps = 1; steps <= space.steps; ++steps) {
    for (std::size_t second = 0; second <= longest_second_thread(space, steps); ++second) {
      for (int details = 0; details <= most_details_of_a_step * static_cast<int>(steps); ++details) {
        if (!Lister{space, visit, {steps - second, second}}.extend(details)) return;
      }
    }
  }
}

SmallProgram random_program(const ProgramSpace& space, std::mt19937_64& random) {
  const std::size_t second = random() % (longest_second_thread(space, space.steps) + 1);
  const Lengths lengths{space.steps - second, second};
  SmallProgram program;
  for (std::size_t thread = 0; thread < program.size(); ++thread) {
    while (program[thread].size() < lengths[thread]) {
      const StepKind kind =
          *std::next(space.kinds.begin(), static_cast<std::ptrdiff_t>(random() % space.kinds.size()));
      const std::vector<SmallStep> steps = NextSteps(program, thread, lengths).of(kind);
      program[thread].push_back(steps[random() % steps.size()]);
    }
  }
  return program;
}

std::string scenario_text(const SmallProgram& program) { return ScenarioText(program).text(); }

}  // namespace dagwright::studies
