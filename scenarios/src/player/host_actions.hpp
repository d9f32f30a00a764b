#pragma once

#include <vector>

#include "dagwright/scenarios/scenario.hpp"
#include "program_sync.hpp"

namespace dagwright::scenarios {

Origin origin_of(const Step& step);
SyncName sync_name(const Step& step, const Reference& reference, Indexes indexes);

/// A step that threads and host tasks can both take, with its expressions evaluated.
struct HostAction {
  const Step* step;
  SyncName name;
  Nanoseconds time_ns = 0;

  static HostAction of(const Step& step, Indexes indexes);
  void perform(Platform& platform, ProgramSync& sync) const;
};

/// Checks that a thread or host task unlocks just what it locks.
class HeldLocks {
 public:
  void note(const HostAction& action);
  void require_none(const char* holder) const;

  auto fields() const { return std::tie(held_); }

 private:
  struct Held {
    const Step* step;
    SyncName name;

    auto fields() const { return std::tie(name); }
  };

  std::vector<Held> held_;
};

/// What a host task's `do` comes to in this round of the loops.
std::vector<HostAction> actions_of(const Step& host_task, Indexes indexes);

}  // namespace dagwright::scenarios
