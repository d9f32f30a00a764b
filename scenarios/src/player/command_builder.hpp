#pragma once

#include <cstdint>
#include <functional>

#include "dagwright/command_group.hpp"
#include "program_sync.hpp"
#include "replay.hpp"
#include "stage.hpp"

namespace dagwright::scenarios {

/// What the threads of one run share.
struct Performance {
  const Scenario& scenario;
  Runtime& runtime;
  Stage& stage;
  ProgramSync& sync;
  Replay* replay;  ///< Null if the data is not checked.
};

/// Turns one thread's steps into commands that carry data, and feeds the replay as each is ordered.
class CommandBuilder {
 public:
  CommandBuilder(Performance& performance, std::uint32_t thread);
  CommandBuilder(const CommandBuilder&) = delete;
  CommandBuilder& operator=(const CommandBuilder&) = delete;

  /// The group must be submitted before the next call.
  CommandGroup build(const Step& step, Indexes indexes, DeviceId device);
  /// Blocks, and then does with the words what a kernel would.
  HostAccessor acquire(const Step& step, const StorageObject& object);

  auto fields() const { return std::tie(identity_); }

 private:
  Identity begin(Effect::Kind kind, std::string_view label);
  /// Returns the number of words.
  std::size_t gather_uses(const Step& step, Indexes indexes);
  SmallVector<std::uint8_t, 16> word_uses(std::size_t places) const;
  void pass_data(CommandGroup& group, Nanoseconds time_ns, std::uint64_t* digest, std::size_t places) const;
  const StorageObject* object_of(const std::optional<Reference>& reference, const Step& step,
                                 Indexes indexes) const;

  void pass_parameters(CommandGroup& group, const Step& step, Indexes indexes) const;
  CommandGroup kernel(const Step& step, Indexes indexes, DeviceId device);
  CommandGroup host_task(const Step& step, Indexes indexes);
  CommandGroup copy(const Step& step, Indexes indexes);
  CommandGroup fill(const Step& step, Indexes indexes);

  Performance& performance_;
  const Scenario& scenario_;
  Stage& stage_;
  std::uint64_t identity_;  ///< The thread in the high bits, and the ordinal of its last command in the low.
  Effect effect_;
  std::function<void()> replay_effect_;
};

}  // namespace dagwright::scenarios
