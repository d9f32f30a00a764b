#include "search_engine.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace dagwright::check {
namespace {

auto place_of(const std::vector<sim::Engine::Thread*>& by_id, ThreadId id) {
  return std::ranges::partition_point(by_id,
                                      [&](const sim::Engine::Thread* thread) { return thread->id < id; });
}

}  // namespace

SearchEngine::SearchEngine(const CostModel& model, sim::StackPool& stacks, Strategy& strategy, Cells& cells,
                           const rules::Monitor& monitor)
    : Engine(model, stacks),
      strategy_(strategy),
      cells_(cells),
      monitor_(monitor),
      limits_cell_(cells.add({CellName::Kind::limits}, SharedContents::of(tiny_limits_))),
      pollers_cell_(cells.add({CellName::Kind::pollers}, SharedContents::of(pollers_))) {}

void SearchEngine::History::write_state(StateWriter& writer) const {
  if (thread.ended) return;
  writer(seen, first_lock, objects_made, errand, thread.role, thread.parked, thread.polling,
         thread.saw_change, thread.awaits_change, thread.joiner != nullptr ? thread.joiner->id : ThreadId{});
  monitor.write_state_of(thread.id, writer);
}

std::size_t SearchEngine::pick(std::size_t options, std::span<const Action> steps) {
  if (options == 1) return 0;
  const std::uint32_t taken =
      choices_.emplace_back(static_cast<std::uint32_t>(strategy_.pick(options, steps)));
  cells_.note_choice(options, taken);
  return taken;
}

Facts SearchEngine::status(const Thread& thread) {
  History& past = histories_[thread.index];
  cells_.read(past.cell);
  if (thread.ended) return 0;
  const bool blocked_on_device = thread.parked && !thread.awaits_change && past.errand >= Errand::adding;
  Facts facts = fact::alive;
  if (thread.polling || blocked_on_device || past.errand == Errand::asking) facts |= fact::watches_device;
  if (blocked_on_device && past.errand != Errand::awaiting) facts |= fact::held_back;
  if (thread.parked) return facts;
  if (past.wants) {
    cells_.read(object_of(*past.wants).cell);
    if (object_of(*past.wants).locked) return facts;
  }
  if (past.ready == nullptr) return facts | fact::enabled | fact::bound;
  const bool ready = (*past.ready)();
  cells_.read(past.asleep_cell);
  if (!ready) set_asleep(past, true);
  return facts | (ready ? fact::enabled : Facts{}) | (past.asleep ? Facts{} : fact::bound);
}

SearchEngine::History& SearchEngine::history_of(ThreadId thread) {
  return histories_[(*place_of(by_id_, thread))->index];
}

void SearchEngine::set_asleep(History& waiter, bool asleep) {
  cells_.read(waiter.asleep_cell);
  if (std::exchange(waiter.asleep, asleep) == asleep) return;
  cells_.write(waiter.asleep_cell);
  Object& condition = object_of(waiter.condition);
  cells_.update(condition.cell);
  if (asleep) {
    condition.sleepers.insert(waiter.thread.id);
  } else {
    condition.sleepers.erase(waiter.thread.id);
  }
}

void SearchEngine::begin_step() {
  // Almost any step may be the change that a poller waits for.
  cells_.read(pollers_cell_);
  for (const ThreadId poller : pollers_) cells_.update(history_of(poller).cell);
}

void SearchEngine::take_step(ThreadId thread) { run(**place_of(by_id_, thread)); }

void SearchEngine::end_step() {
  // Until its next step a fiber touches nothing shared, so there is no choice in when it gets there.
  for (std::size_t next = 0; next < woken_.size(); ++next) run(*woken_[next]);
  woken_.clear();
}

void SearchEngine::run(Thread& thread) {
  cells_.update(histories_[thread.index].cell);
  resume(thread);
}

void SearchEngine::make_runnable(Thread& thread, Nanoseconds /*delay_ns*/) {
  woken_.push_back(&thread);
  if (thread.index < histories_.size()) return;
  // Its id depends on how many namesakes it has.
  for (const History& other : histories_) {
    if (other.thread.name == thread.name) cells_.read(other.cell);
  }
  // A new thread's closure holds whatever its parent put there, which follows from what the parent has seen.
  History& past = histories_.emplace_back(History{thread, monitor_, in_fiber() ? history().seen : Digest{}});
  const auto kind =
      thread.role == ThreadRole::pooled ? CellName::Kind::pooled_thread : CellName::Kind::thread;
  past.cell = cells_.add({kind, index_of(thread.id)}, SharedContents::of(past));
  past.asleep_cell =
      cells_.add({CellName::Kind::asleep, index_of(thread.id)}, SharedContents::of(past.asleep));
  cells_.read(past.cell);
  by_id_.insert(place_of(by_id_, thread.id), &thread);
}

void SearchEngine::join(ThreadId thread) {
  history().errand = Errand::none;
  cells_.update(history_of(thread).cell);
  Engine::join(thread);
}

void SearchEngine::show(const Digest& value) {
  if (in_fiber() && hashing_) history().seen = history().seen.then(value);
}

void SearchEngine::pause(std::uint64_t reason) {
  history().errand = Errand::none;
  show(reason);
  suspend();
}

void SearchEngine::enter_driver(std::optional<DriverCall> call) {
  constexpr std::uint64_t driver_reasons = 0x100;
  Errand& errand = history().errand;
  if (call && is_query(*call)) {
    errand = Errand::asking;
  } else {
    const bool waits = call && is_wait(*call);
    errand = waits && errand != Errand::pausing ? Errand::awaiting : Errand::adding;
  }
  show(driver_reasons + (call ? 1 + index_of(*call) : 0));
  suspend();
  update_device();
}

void SearchEngine::update_device() {
  for (const Cells::Slot cell : device_cells_) cells_.update(cell);
}

void SearchEngine::charge(Work kind, std::uint64_t /*count*/) {
  if (kind == Work::pause) history().errand = Errand::pausing;
}

SharedId SearchEngine::attach(SharedContents contents) {
  const SharedId id = Engine::attach(contents);
  if (index_of(id) == objects_.size()) objects_.emplace_back();
  Object& object = object_of(id) = {};
  object.name = Digest::of(std::array{index_of(current().id), history().objects_made++}).low;
  object.cell =
      cells_.add({contents.value != nullptr ? CellName::Kind::object : CellName::Kind::roll, object.name},
                 SharedContents::of(object));
  refresh(id);
  return id;
}

void SearchEngine::detach(SharedId object) {
  cells_.remove(object_of(object).cell);
  Engine::detach(object);
}

void SearchEngine::refresh(SharedId object) {
  const SharedContents contents = shared(object).contents;
  if (!hashing_ || contents.value == nullptr) return;
  writer_.clear();
  contents.write_state(contents.value, writer_);
  object_of(object).contents = Digest::of(writer_.words());
}

void SearchEngine::glance(SharedId object) {
  cells_.read(object_of(object).cell);
  show(object_of(object).contents);
}

void SearchEngine::lock(SharedId object) {
  if (history().first_lock == 0) history().first_lock = object_of(object).name;
  history().wants = object;
  pause(object_of(object).name);
  history().wants.reset();
  lock_uncontended(object);
}

void SearchEngine::lock_uncontended(SharedId object) {
  Object& taken = object_of(object);
  if (std::exchange(taken.locked, true))
    throw std::logic_error("a lock that was said to be uncontended is taken");
  cells_.update(taken.cell);
  show(taken.contents);
}

void SearchEngine::release(SharedId object) {
  object_of(object).locked = false;
  cells_.write(object_of(object).cell);
  refresh(object);
}

void SearchEngine::lock_when(SharedId object, SharedId condition, const std::function<bool()>& ready) {
  show(object_of(condition).name);
  history().ready = &ready;
  history().condition = condition;
  lock(object);
  history().ready = nullptr;
  set_asleep(history(), false);
}

void SearchEngine::notify(SharedId condition, bool all) {
  // Waking all needs no step of its own: any later, it would only reach waiters who have seen the change.
  if (!all) pause(1);
  note_change(0);
  cells_.read(object_of(condition).cell);
  const std::set<ThreadId>& sleepers = object_of(condition).sleepers;
  while (!sleepers.empty()) {
    const auto woken = static_cast<std::ptrdiff_t>(all ? 0 : pick(sleepers.size()));
    set_asleep(history_of(*std::next(sleepers.begin(), woken)), false);
    if (!all) break;
  }
}

void SearchEngine::poll_until(const std::function<bool()>& done) {
  pollers_.insert(current().id);
  cells_.write(pollers_cell_);
  const Digest on_entry = history().seen.then(0);
  Engine::poll_until([&] {
    history().seen = on_entry;
    const bool answer = done();
    if (!answer) history().seen = on_entry.then(1);
    history().errand = Errand::none;
    return answer;
  });
  pollers_.erase(current().id);
  cells_.write(pollers_cell_);
}

bool SearchEngine::choose(bool /*guess*/) {
  const std::size_t choice = pick(2);
  show(choice);
  return choice != 0;
}

bool SearchEngine::has_tiny_limits() {
  cells_.update(limits_cell_);
  if (!tiny_limits_) tiny_limits_ = pick(2) == 1;
  show(*tiny_limits_ ? 1 : 0);
  return *tiny_limits_;
}

StateWriter* SearchEngine::begin_checkpoint() {
  if (!hashing_) return nullptr;
  writer_.clear();
  return &writer_;
}

void SearchEngine::end_checkpoint(const Knowledge& earlier, std::string_view label) {
  writer_(earlier, std::hash<std::string_view>()(label));
  history().seen = Digest::of(writer_.words());
}

Knowledge SearchEngine::knowledge() {
  const std::uint64_t who = current().role == ThreadRole::pooled ? 0 : index_of(current().id);
  return {history().seen.low + who, history().seen.high};
}

}  // namespace dagwright::check
