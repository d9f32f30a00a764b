#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "dagwright/models/cost_model.hpp"
#include "dagwright/seams/interleaver.hpp"
#include "dagwright/seams/platform.hpp"
#include "dagwright/sim/fiber.hpp"

namespace dagwright::sim {

/// The platform seam on fibers: what is the same whether time or a search picks who runs next.
class Engine : public Interleaver, public Platform {
 public:
  struct Thread {
    Thread(StackPool& stacks, std::function<void()> body) : fiber(stacks, std::move(body)) {}

    Fiber fiber;
    std::size_t index = 0;  ///< In order of creation, which depends on the schedule.
    ThreadId id{};          ///< From its name, which does not.
    std::string name;
    ThreadRole role{};
    bool parked = false;
    bool ended = false;
    bool has_issued = false;
    bool polling = false;
    bool saw_change = false;  ///< Since its last poll began.
    bool awaits_change = false;
    Nanoseconds parked_at_ns = 0;
    Thread* joiner = nullptr;
  };

  Engine(const CostModel& model, StackPool& stacks) : Platform(this), model_(model), stacks_(stacks) {}

  using Platform::spawn;
  ThreadId spawn(std::string name, std::function<void()> body, ThreadRole role) final;
  void join(ThreadId thread) override;
  ThreadId current_thread() final { return current().id; }
  std::string thread_name() final { return current().name; }
  unsigned cores() const final { return static_cast<unsigned>(model_.host_cores); }
  void poll_until(const std::function<bool()>& done) override;

  SharedId attach(SharedContents contents) override;
  void detach(SharedId object) override;
  void unlock(SharedId object) final;

  // The rest is for the modelled driver and the engines.

  /// Other fibers may run here; then this one uses the device. With no call, it goes on with its last.
  virtual void enter_driver(std::optional<DriverCall> call) = 0;
  virtual void spend(Nanoseconds /*time_ns*/) {}
  /// Lets whatever is due before the time that this fiber has spent happen first.
  virtual void catch_up() {}
  /// A proof counts only on what the driver promises.
  virtual bool flushes_unasked() const { return false; }
  /// The current fiber has learnt `value`.
  virtual void show(std::uint64_t /*value*/) {}

  /// Blocks the current fiber until `unpark`.
  void park();
  void unpark(Thread& thread, Nanoseconds delay_ns);
  /// Something has happened that a poll could notice.
  void note_change(Nanoseconds delay_ns);

  Thread& current();
  const CostModel& model() const { return model_; }

 protected:
  struct Shared {
    SharedContents contents;
    Thread* owner = nullptr;
    Thread* last_owner = nullptr;
    Nanoseconds free_at_ns = 0;
    std::vector<Thread*> waiters;
  };

  /// The fiber may run again after the delay.
  virtual void make_runnable(Thread& thread, Nanoseconds delay_ns) = 0;
  virtual void release(SharedId object) = 0;

  /// Returns when the fiber suspends, and rethrows whatever escaped its body.
  void resume(Thread& thread);
  void suspend() { current().fiber.suspend(); }

  bool in_fiber() const { return current_ != nullptr; }
  bool all_ended() const { return ended_ == threads_.size(); }
  std::deque<Thread>& threads() { return threads_; }
  Shared& shared(SharedId object) { return shared_[index_of(object)]; }

 private:
  const CostModel& model_;
  StackPool& stacks_;
  std::deque<Thread> threads_;
  std::size_t ended_ = 0;
  Thread* current_ = nullptr;
  std::exception_ptr escaped_;
  std::deque<Shared> shared_;
  std::vector<SharedId> free_ids_;
  std::vector<Thread*> pollers_;
};

}  // namespace dagwright::sim
