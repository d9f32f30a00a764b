#include "dagwright/scheduling/scheduler.hpp"

#include "dagwright/seams/observer.hpp"

namespace dagwright {

void announce(const World& world, const Command& command, Meter& meter) {
  meter.charge(Work::submit);
  meter.charge(Work::access, command.accesses.size());
  if (const auto* const launch = std::get_if<Launch>(&command.operation)) {
    meter.charge(Work::cache_lookup);
    meter.charge(Work::argument_byte, launch->arguments.byte_size());
  }
  if (command.identity.when_ordered != nullptr) (*command.identity.when_ordered)();
  if (world.observer != nullptr && command.identity.id != CommandId::none) {
    world.observer->submitted(world.platform.current_thread(), command);
  }
}

void refuse_destroyed_buffer() { throw InputError("the buffer has been destroyed"); }

Copy copy_for(const BufferStorage& storage, const Move& move) {
  return {storage.address(move.to) + move.range.begin, storage.address(move.from) + move.range.begin,
          move.range.size(), storage.pageable_on_host()};
}

void run_host_task(const Services& services, CommandId command, QueueId queue, const HostFunction& body,
                   const Arguments& arguments) {
  const World& world = services.world;
  if (world.observer != nullptr) world.observer->started_on_host(world.platform.current_thread(), command);
  try {
    body(arguments);
  } catch (...) {
    services.errors.host_task_threw({queue, std::current_exception()});
  }
  // Without this, a body that touches no seam would start and finish in one step of the search.
  world.platform.yield();
  if (world.observer != nullptr) world.observer->finished(command);
}

}  // namespace dagwright
