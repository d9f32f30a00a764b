#pragma once

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "dagwright/seams/observer.hpp"
#include "support/doubles.hpp"

namespace dagwright::test {

/// A front for the real scheduler that may hold commands back or change them. The observer is told of a
/// command when the front takes it, as the program gave it. A held command has no usable event.
class Front : public SchedulerDouble {
 public:
  Front(const Services& services, std::unique_ptr<Scheduler> real)
      : SchedulerDouble(std::move(real)),
        world(services.world),
        held(world.platform),
        changed(world.platform) {}

 protected:
  struct Held {
    std::vector<Command> commands;
    bool stopping = false;

    void write_state(StateWriter& writer) const {
      writer(stopping, commands.size());
      for (const Command& command : commands) writer(command.identity.id);
    }
  };

  void accept(const Command& command) const {
    world.observer->submitted(world.platform.current_thread(), command);
  }

  Completion hold(const Command& command) {
    const auto state = held.lock();
    accept(command);
    state->commands.push_back(command);
    return {};
  }

  std::vector<Command> take_held() { return std::exchange(held.lock()->commands, {}); }
  void pass_on(std::vector<Command> commands) {
    for (Command& command : commands) SchedulerDouble::submit(command);
  }

  const World& world;
  Guarded<Held> held;
  Condition changed;
};

/// Starts nothing until a wait, as SYCL allows.
class Lazy : public Front {
 public:
  using Front::Front;
  using Front::wait;
  Completion submit(Command& command) override { return hold(command); }
  void wait(QueueId queue) override {
    {
      const auto state = held.lock();
      pass_on(std::exchange(state->commands, {}));
    }
    Front::wait(queue);
  }
};

/// AdaptiveCpp issue 739.
class TakesAndHandsOverInTwoSteps final : public Lazy {
 public:
  using Lazy::Lazy;
  using Lazy::wait;
  void wait(QueueId queue) override {
    pass_on(take_held());
    Lazy::wait(queue);
  }
};

/// AdaptiveCpp issue 580.
class WorkerPopsBeforeRunning final : public Front {
 public:
  WorkerPopsBeforeRunning(const Services& services, std::unique_ptr<Scheduler> real)
      : Front(services, std::move(real)),
        worker_(world.platform.spawn("worker", [this] { work(); }, ThreadRole::runtime)) {}
  ~WorkerPopsBeforeRunning() override {
    held.lock()->stopping = true;
    changed.notify_all();
    world.platform.join(worker_);
  }

  using Front::wait;
  Completion submit(Command& command) override {
    hold(command);
    changed.notify_all();
    return {};
  }
  void wait(QueueId queue) override {
    held.lock_when(changed, [](const Held& now) { return now.commands.empty(); });
    Front::wait(queue);
  }

 private:
  void work() {
    while (!held.lock_when(changed, [](const Held& now) { return now.stopping || !now.commands.empty(); })
                ->stopping) {
      std::vector<Command> jobs = take_held();
      changed.notify_all();
      pass_on(std::move(jobs));
    }
  }

  ThreadId worker_;
};

/// AdaptiveCpp issue 1539, intel/llvm issue 8438.
class FastPathOvertakes final : public Lazy {
 public:
  using Lazy::Lazy;
  Completion submit(Command& command) override {
    if (!command.accesses.empty()) return hold(command);
    accept(command);
    return SchedulerDouble::submit(command);  // NOLINT(bugprone-parent-virtual-call)
  }
};

/// Passes every command on at once, after `tamper`.
class Eager : public Front {
 public:
  using Front::Front;
  Completion submit(Command& command) override {
    const auto graph_lock = held.lock();
    accept(command);
    return tamper(command);
  }

 protected:
  virtual Completion tamper(Command& command) { return Front::submit(command); }
};

/// intel/llvm issue 889.
class AccessorBlocksUnderTheLock final : public Eager {
 public:
  using Eager::Eager;
  void await_access(Completion access) override {
    const auto graph_lock = held.lock();
    Eager::await_access(access);
  }
  void release(Completion access) override {
    const auto graph_lock = held.lock();
    Eager::release(access);
  }
};

/// triSYCL issue 190. Each access is a claim of its own, which the command gives up once it has been passed
/// on.
class RegistersAccessesOneByOne final : public Front {
 public:
  using Front::Front;
  Completion submit(Command& command) override {
    std::vector<Completion> claims;
    for (const Access& access : command.accesses) {
      Command claim;
      claim.accesses.push_back(access);
      claim.operation = HostAccess{};
      claims.push_back(Front::submit(claim));
    }
    for (const Completion claim : claims) await_access(claim);
    accept(command);
    const Completion completion = Front::submit(command);
    for (const Completion claim : claims) release(claim);
    return completion;
  }
};

/// intel/llvm issue 15412.
class DropsEvents final : public Eager {
 public:
  using Eager::Eager;
  Completion tamper(Command& command) override {
    command.after.clear();
    return Eager::tamper(command);
  }
};

/// intel/llvm issue 15606.
class BarrierReusesTheLastEvent final : public Eager {
 public:
  using Eager::Eager;
  Completion tamper(Command& command) override {
    if (std::holds_alternative<Barrier>(command.operation)) return last_recorded_;
    const bool records = command.event_wanted;
    const Completion completion = Eager::tamper(command);
    if (records) last_recorded_ = completion;
    return completion;
  }

 private:
  Completion last_recorded_;
};

/// As queue shortcuts did before intel/llvm pull request 11758.
class WaitsInTheCaller final : public Eager {
 public:
  using Eager::Eager;
  Completion tamper(Command& command) override {
    for (const Event& event : command.after) wait(event.completion);
    return Eager::tamper(command);
  }
};

}  // namespace dagwright::test
