#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "dagwright/studies/check.hpp"
#include "dagwright/studies/shard.hpp"

namespace dagwright::studies {

enum class StepKind : std::uint8_t { kernel, host_task, shortcut, barrier, accessor, wait };

/// Throws `InputError` at `place`.
StepKind step_kind_named(std::string_view name, const formats::Place& place);

/// Programs over two buffers, an out-of-order queue and an in-order one. A kernel or host task has at most
/// one access, which reads or updates, and any command at most one `after`, of its own thread. An accessor is
/// one step, and is released after any number of those that follow.
struct ProgramSpace {
  std::uint32_t steps = 3;    ///< In all threads together.
  std::uint32_t threads = 2;  ///< At most; 1 or 2.
  std::set<StepKind> kinds{StepKind::kernel,  StepKind::host_task, StepKind::shortcut,
                           StepKind::barrier, StepKind::accessor,  StepKind::wait};
};

struct HuntRequest {
  OpenOptions machine;  ///< Its budget is for the whole hunt. Only sampling has a default, of a minute.
  ProgramSpace space;
  std::set<FindingKind> sought{FindingKind::runtime_deadlock, FindingKind::misordered,
                               FindingKind::blocking_submit};
  bool keeps_going = false;  ///< After the first find.
  bool samples = false;      ///< Random programs of just `space.steps` steps, instead of all up to it.
  Shard shard;
  ReportProgress progress;
};

struct HuntResult {
  struct Find {
    std::uint64_t programs = 0;
    std::uint64_t number = 0;      ///< Of the first; a smaller program has a lower one.
    std::string scenario;          ///< The first one's text.
    CheckResult::Finding finding;  ///< The first one's.
  };

  check::Verdict verdict = check::Verdict::inconclusive;
  std::uint64_t programs = 0;
  std::uint64_t proved = 0;    ///< To have none of the kinds sought.
  std::uint64_t at_fault = 0;  ///< Programs that hang by themselves, and so were skipped.
  std::uint64_t undecided = 0;
  std::uint64_t states = 0;
  std::map<FindingKind, Find> finds;  ///< Sought or not.

  /// The smallest program with a sought finding.
  const Find* first_of(const std::set<FindingKind>& sought) const;
};

/// Checks each program, modulo the renaming of buffers and threads, smallest first and on all cores. Findings
/// name the scenario `file`. Throws `InputError`.
HuntResult hunt(const HuntRequest& request, const std::string& file);

}  // namespace dagwright::studies
