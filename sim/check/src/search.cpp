#include "dagwright/check/search.hpp"

#include <algorithm>

#include "dagwright/error.hpp"
#include "execution.hpp"

namespace dagwright::check {
namespace {

constexpr std::uint64_t most_executions_for_shortening = 30'000;
/// An execution that hangs leaks what its stacks owned, which grows with its length.
constexpr std::uint64_t most_steps_of_hung_executions = 150'000;

bool ends_the_search(const Finding& finding) { return finding.kind <= Finding::Kind::misordered; }

void sort_by_gravity(std::vector<Finding>& findings) {
  std::sort(findings.begin(), findings.end(),
            [](const Finding& one, const Finding& other) { return one.kind < other.kind; });
}

template <class Findings>
auto* find_kind(Findings& findings, Finding::Kind kind) {
  const auto found = std::find_if(findings.begin(), findings.end(),
                                  [&](const Finding& finding) { return finding.kind == kind; });
  return found == findings.end() ? nullptr : &*found;
}

class Search {
 public:
  Search(const CostModel& model, const SearchOptions& options, const Program& program)
      : context_{model, options, program} {}

  SearchResult run() {
    const SearchOptions& options = context_.options;
    const Clock::time_point began = Clock::now();
    const Clock::time_point deadline = options.budget ? began + *options.budget : Clock::time_point::max();
    const auto exhaustive = depth_first(options.merge_states);
    result_.exhaustive = follow(*exhaustive, options.budget ? began + *options.budget * 4 / 5 : deadline);
    result_.states = exhaustive->states();
    if (options.budget && !result_.exhaustive && !is_over() && result_.states <= options.max_states) {
      const std::uint64_t searched = result_.executions;
      follow(*priority_sampling(options.seed), deadline);
      result_.sampled_executions = result_.executions - searched;
    }

    sort_by_gravity(result_.findings);
    for (Finding& finding : result_.findings) finding = narrate(shorten(finding, deadline));
    const bool faulty = !result_.findings.empty() && result_.findings.front().kind != Finding::Kind::stranded;
    result_.verdict = faulty ? Verdict::faulty : result_.exhaustive ? Verdict::proved : Verdict::inconclusive;
    return result_;
  }

 private:
  bool is_over() const {
    return std::any_of(result_.findings.begin(), result_.findings.end(), ends_the_search);
  }

  /// Returns whether the strategy ran out of executions.
  bool follow(Strategy& strategy, Clock::time_point deadline) {
    while (strategy.begin()) {
      Execution execution(context_, strategy);
      const bool ran_to_its_end = execution.run(deadline);
      ++result_.executions;
      result_.driver_calls += execution.driver_calls();
      result_.counters += execution.counters();
      for (const Finding& finding : execution.findings()) {
        if (find_kind(result_.findings, finding.kind) == nullptr) result_.findings.push_back(finding);
      }
      if (!ran_to_its_end || is_over()) return false;
      if (context_.options.progress && Clock::now() - last_progress_ > std::chrono::seconds(1)) {
        context_.options.progress(std::max(result_.states, strategy.states()));
        last_progress_ = Clock::now();
      }
    }
    return true;
  }

  /// If the breadth-first search does not get there, the shortest that it coasted into will do.
  Finding shorten(Finding best, Clock::time_point deadline) {
    const auto strategy = breadth_first();
    std::uint64_t leaked_steps = 0;
    for (std::uint64_t tries = 0; tries < most_executions_for_shortening && strategy->begin(); ++tries) {
      Execution execution(context_, *strategy);
      if (!execution.run(deadline)) break;
      const Finding* const found = find_kind(execution.findings(), best.kind);
      if (found != nullptr && found->choices.size() <= best.choices.size()) best = *found;
      best.shortest = execution.reached(best.kind);
      const auto& shown = execution.findings();
      if (std::any_of(shown.begin(), shown.end(), ends_the_search)) leaked_steps += execution.steps();
      if (best.shortest || leaked_steps > most_steps_of_hung_executions) break;
    }
    return best;
  }

  /// Which also shows that the schedule repeats.
  Finding narrate(const Finding& finding) const {
    std::vector<Finding> shown = replay(context_.model, context_.options, finding.choices, context_.program);
    Finding* const again = find_kind(shown, finding.kind);
    if (again == nullptr)
      throw InputError("the program did not repeat itself under the same schedule, so it cannot be searched");
    again->shortest = finding.shortest;
    return *again;
  }

  SearchContext context_;
  SearchResult result_;
  Clock::time_point last_progress_ = Clock::now();
};

}  // namespace

SearchResult search(const CostModel& model, const SearchOptions& options, const Program& program) {
  return Search(model, options, program).run();
}

std::vector<Finding> replay(const CostModel& model, const SearchOptions& options, const Choices& choices,
                            const Program& program) {
  SearchContext context{model, options, program};
  const auto strategy = fixed(choices);
  Execution execution(context, *strategy, true);
  if (!execution.run()) throw InputError("the replay does not end within the limit of 10 million steps");
  std::vector<Finding> findings = execution.findings();
  sort_by_gravity(findings);
  return findings;
}

}  // namespace dagwright::check
