#include "dagwright/studies/hunt.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <mutex>

#include "all_cores.hpp"
#include "small_programs.hpp"

namespace dagwright::studies {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// Longer programs are too many to count before the start.
constexpr std::uint32_t most_steps_counted = 3;

class Hunt {
 public:
  Hunt(const HuntRequest& request, const std::string& file)
      : request_(request),
        file_(file),
        policy_(load_policy(request.machine.policy, request.machine.policy_options, request.machine.plugins)),
        model_(load_model(request.machine.model, request.machine.model_costs)) {
    if (request.samples) deadline_ = Clock::now() + 60s;
    if (request.machine.budget_ns)
      deadline_ = Clock::now() + std::chrono::nanoseconds(*request.machine.budget_ns);
  }

  HuntResult run() {
    if (!request_.samples && request_.space.steps <= most_steps_counted) {
      std::uint64_t number = 0;
      for_each_program(request_.space, [&](const SmallProgram& /*program*/) {
        total_ += request_.shard.has(number++) ? 1 : 0;
        return true;
      });
    }
    on_all_cores([&](const auto& failed) { request_.samples ? sample(failed) : enumerate(failed); });
    // A hang of another kind ends its program's search, so that program is not proved either.
    const bool proved = !request_.samples && !cut_short_ && result_.undecided == 0;
    result_.verdict = result_.first_of(request_.sought) != nullptr ? check::Verdict::faulty
                      : proved                                     ? check::Verdict::proved
                                                                   : check::Verdict::inconclusive;
    return result_;
  }

 private:
  std::uint64_t take_number() {
    return taken_++ * request_.shard.count + request_.shard.number % request_.shard.count;
  }

  /// Numbers are taken in order and each that is taken is checked, so the first find is the smallest.
  bool may_go_on() {
    if (Clock::now() > deadline_) cut_short_ = true;
    return !cut_short_ && !found_;
  }

  /// Listing a program costs nothing beside checking it, so each core lists them all.
  void enumerate(const std::function<bool()>& failed) {
    std::uint64_t number = 0;
    std::uint64_t wanted = take_number();
    for_each_program(request_.space, [&](const SmallProgram& program) {
      if (number++ != wanted) return true;
      check(program, wanted, 60s);
      if (failed() || !may_go_on()) return false;
      wanted = take_number();
      return true;
    });
  }

  void sample(const std::function<bool()>& failed) {
    while (!failed() && may_go_on()) {
      const std::uint64_t number = take_number();
      std::seed_seq seeds{request_.machine.seed, request_.machine.seed >> 32, number};
      std::mt19937_64 random(seeds);
      check(random_program(request_.space, random), number, 1s);
    }
  }

  void check(const SmallProgram& program, std::uint64_t number, Clock::duration most_time) {
    const std::string text = scenario_text(program);
    CheckRequest request{request_.machine};
    request.machine.budget_ns =
        std::chrono::nanoseconds(std::clamp<Clock::duration>(deadline_ - Clock::now(), 0s, most_time))
            .count();
    request.replays_programs_hang = false;
    CheckResult checked;
    try {
      checked = check_scenario(scenarios::parse_scenario({file_, text}), request, policy_, model_);
    } catch (const InputError& error) {
      throw InputError(error.what() + (". The program is:\n" + text));
    }

    const std::scoped_lock lock(mutex_);
    ++result_.programs;
    result_.states += checked.states;
    if (checked.program == check::Verdict::faulty) {
      ++result_.at_fault;
    } else {
      note(checked, text, number);
    }
    if (request_.progress) request_.progress(result_.programs, total_);
  }

  void note(const CheckResult& checked, const std::string& text, std::uint64_t number) {
    bool is_sought = false;
    for (const CheckResult::Finding& finding : checked.findings) {
      HuntResult::Find& find = result_.finds[finding.kind];
      if (find.programs++ == 0 || number < find.number) find = {find.programs, number, text, finding};
      is_sought |= request_.sought.contains(finding.kind);
    }
    if (is_sought && !request_.keeps_going) found_ = true;
    if (!is_sought) ++(checked.exhaustive ? result_.proved : result_.undecided);
  }

  const HuntRequest& request_;
  const std::string& file_;
  Policy policy_;
  CostModel model_;
  Clock::time_point deadline_ = Clock::time_point::max();
  std::uint64_t total_ = 0;
  std::atomic<std::uint64_t> taken_{0};
  std::atomic<bool> found_{false};
  std::atomic<bool> cut_short_{false};
  std::mutex mutex_;
  HuntResult result_;
};

}  // namespace

StepKind step_kind_named(std::string_view name, const formats::Place& place) {
  const std::vector<std::string> names{"kernel", "host_task", "shortcut", "barrier", "accessor", "wait"};
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) fail(place, formats::unknown("kind of step", name, names));
  return static_cast<StepKind>(found - names.begin());
}

const HuntResult::Find* HuntResult::first_of(const std::set<FindingKind>& sought) const {
  const Find* first = nullptr;
  for (const auto& [kind, find] : finds) {
    if (sought.contains(kind) && (first == nullptr || find.number < first->number)) first = &find;
  }
  return first;
}

HuntResult hunt(const HuntRequest& request, const std::string& file) { return Hunt(request, file).run(); }

}  // namespace dagwright::studies
