#include "dagwright/check/search.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <new>

#include "dagwright/error.hpp"
#include "exploration.hpp"

namespace dagwright::check {
namespace {

// Once an execution has run into a fault, these bound the search for a shorter way to it.
constexpr std::uint64_t most_states_for_shortening = 1'000'000;
/// An execution that hangs leaks what its stacks owned, which grows with its length.
constexpr std::uint64_t most_steps_of_hung_executions = 50'000;

constexpr std::uint64_t states_between_looks_at_the_clock = 256;

void sort_by_gravity(std::vector<Finding>& findings) {
  std::ranges::sort(findings, [](const Finding& one, const Finding& other) { return one.kind < other.kind; });
}

template <class Findings>
auto* find_kind(Findings& findings, Finding::Kind kind) {
  const auto found = std::find_if(findings.begin(), findings.end(),
                                  [&](const Finding& finding) { return finding.kind == kind; });
  return found == findings.end() ? nullptr : &*found;
}

/// A table that doubles needs three times its size for a moment.
bool is_short_of_memory() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd >
         static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)) / 3;
}

class Search {
 public:
  Search(const CostModel& model, const SearchOptions& options, const Program& program)
      : context_{model, options, program} {}

  SearchResult run() {
    const SearchOptions& options = context_.options;
    const Clock::time_point began = Clock::now();
    if (options.budget) deadline_ = began + *options.budget * 4 / 5;
    try {
      result_.exhaustive = options.merge_states ? explore() : follow(*brute_force());
    } catch (const std::bad_alloc&) {
      // The states have been freed by now, and what was found so far stands.
    }
    if (options.budget && !result_.exhaustive && !is_over() && result_.states <= options.max_states) {
      deadline_ = began + *options.budget;
      const std::uint64_t searched = result_.executions;
      follow(*priority_sampling(options.seed));
      result_.sampled_executions = result_.executions - searched;
    }
    sort_by_gravity(result_.findings);
    for (Finding& finding : result_.findings) finding = narrate(finding);
    const bool faulty = !result_.findings.empty() && result_.findings.front().kind != Finding::Kind::stranded;
    result_.verdict = faulty ? Verdict::faulty : result_.exhaustive ? Verdict::proved : Verdict::inconclusive;
    return result_;
  }

 private:
  bool is_over() const { return hung_steps_ != 0; }

  /// Returns whether it was exhaustive.
  bool explore() {
    Exploration exploration(context_.may_put_off_ends(), [&](Lesson& lesson) {
      return execute(lesson, &lesson) && hung_steps_ <= most_steps_of_hung_executions;
    });
    std::uint64_t most_states = context_.options.max_states;
    for (std::uint64_t expanded = 1; exploration.advance(); ++expanded) {
      result_.states = exploration.states();
      if (is_over()) most_states = std::min(most_states, result_.states + most_states_for_shortening);
      if (result_.states > most_states) break;
      if (expanded % states_between_looks_at_the_clock == 0 && !may_go_on()) break;
    }
    result_.states = exploration.states();
    for (const auto& [kind, choices] : exploration.faults()) {
      std::erase_if(result_.findings, [kind = kind](const Finding& longer) { return longer.kind == kind; });
      result_.findings.push_back({.kind = kind, .choices = choices, .shortest = true});
      if (ends_the_search(kind)) ++hung_steps_;
    }
    return exploration.is_exhaustive();
  }

  /// Returns whether the strategy ran out of executions.
  bool follow(Series& strategy) {
    while (strategy.begin()) {
      const bool ran_to_its_end = execute(strategy);
      result_.states = std::max(result_.states, strategy.states());
      if (!ran_to_its_end || is_over() || result_.states > context_.options.max_states) return false;
    }
    return true;
  }

  /// Returns whether it ran to its end, and there is room for more.
  bool execute(Strategy& strategy, Recorder* recorder = nullptr) {
    Execution execution(context_, strategy, recorder);
    const bool ran_to_its_end = execution.run(deadline_);
    ++result_.executions;
    result_.driver_calls += execution.driver_calls();
    result_.counters += execution.counters();
    for (const Finding& finding : execution.findings()) {
      if (ends_the_search(finding.kind)) hung_steps_ += execution.steps();
      Finding* const known = find_kind(result_.findings, finding.kind);
      if (known == nullptr) {
        result_.findings.push_back(finding);
      } else if (finding.choices.size() < known->choices.size()) {
        *known = finding;
      }
    }
    return ran_to_its_end && may_go_on();
  }

  bool may_go_on() {
    const Clock::time_point now = Clock::now();
    if (now - last_progress_ > std::chrono::seconds(1)) {
      last_progress_ = now;
      if (context_.options.progress) context_.options.progress(result_.states);
      if (is_short_of_memory()) return false;
    }
    return now <= deadline_;
  }

  /// Which also shows that the schedule repeats.
  Finding narrate(const Finding& finding) const {
    std::vector<Finding> shown = replay(context_.model, context_.options, finding.choices, context_.program);
    Finding* const again = find_kind(shown, finding.kind);
    if (again == nullptr) refuse_unrepeatable();
    again->shortest = finding.shortest;
    return *again;
  }

  SearchContext context_;
  SearchResult result_;
  Clock::time_point deadline_ = Clock::time_point::max();
  Clock::time_point last_progress_ = Clock::now();
  std::uint64_t hung_steps_ = 0;  ///< Of the executions that ended in a fault.
};

}  // namespace

SearchResult search(const CostModel& model, const SearchOptions& options, const Program& program) {
  return Search(model, options, program).run();
}

std::vector<Finding> replay(const CostModel& model, const SearchOptions& options, const Choices& choices,
                            const Program& program) {
  SearchContext context{model, options, program};
  const auto strategy = fixed(choices);
  Execution execution(context, *strategy);
  execution.narrate();
  const bool ended = execution.run();
  const Choices& made = execution.choices();
  if (!std::equal(made.begin(), made.begin() + std::min(std::ssize(made), std::ssize(choices)),
                  choices.begin()))
    throw InputError("the replay token is not for this scenario, policy and model");
  if (!ended) throw InputError("the replay does not end within the limit of 10 million steps");
  std::vector<Finding> findings = execution.findings();
  sort_by_gravity(findings);
  return findings;
}

}  // namespace dagwright::check
