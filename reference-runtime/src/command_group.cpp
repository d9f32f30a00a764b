#include "dagwright/command_group.hpp"

#include "dagwright/seams/stopwatch.hpp"

namespace dagwright {

CommandGroup CommandGroup::launch(Kernel kernel, const LaunchShape& shape, const LaunchCost& cost) {
  for (const Extent& extent : {shape.grid, shape.block}) {
    if (extent.x == 0 || extent.y == 0 || extent.z == 0) throw InputError("a grid or block has a side of 0");
  }
  CommandGroup group;
  group.kernel_ = kernel;
  group.command_.operation.emplace<Launch>(Function{}, shape, cost);
  return group;
}

CommandGroup CommandGroup::host_task(HostFunction body) {
  if (!body) throw InputError("a host task needs a body");
  CommandGroup group;
  group.command_.operation.emplace<HostTask>(std::move(body));
  return group;
}

CommandGroup CommandGroup::copy(const Endpoint& from, const Endpoint& to, std::size_t bytes) {
  CommandGroup group;
  const void* const source = group.bind(from, BufferPointer::source, bytes);
  group.command_.operation = Copy{group.bind(to, BufferPointer::destination, bytes), source, bytes};
  return group;
}

CommandGroup CommandGroup::fill(const Endpoint& to, std::size_t bytes, std::uint32_t pattern,
                                std::uint32_t pattern_bytes) {
  const std::size_t start = to.access_.range.begin + reinterpret_cast<std::uintptr_t>(to.pointer_);
  if ((pattern_bytes != 1 && pattern_bytes != 2 && pattern_bytes != 4) || bytes % pattern_bytes != 0 ||
      start % pattern_bytes != 0) {
    throw InputError("a fill's pattern is 1, 2 or 4 bytes long, and divides its size and its address");
  }
  CommandGroup group;
  group.command_.operation =
      Fill{group.bind(to, BufferPointer::destination, bytes), bytes, pattern, pattern_bytes};
  return group;
}

CommandGroup& CommandGroup::time_with(Stopwatch& stopwatch) {
  Stopwatch** const first = stopwatch_in(command_.operation);
  if (first == nullptr) refuse("only kernels, copies and fills can be timed");
  stopwatch.next = std::exchange(*first, &stopwatch);
  return *this;
}

void CommandGroup::refuse(const char* why) { throw InputError(why); }

void* CommandGroup::bind(const Endpoint& endpoint, std::uint32_t target, std::size_t bytes) {
  if (bytes == 0) throw InputError("a copy or fill needs at least one byte");
  Access access = endpoint.access_;
  if (access.storage == nullptr) {
    if (endpoint.pointer_ == nullptr) throw InputError("a copy or fill was given a null pointer");
    return endpoint.pointer_;
  }
  if (bytes > access.range.size()) throw InputError("a copy or fill runs past the end of its buffer");
  if (target == BufferPointer::destination) {
    access.mode = bytes == access.range.size() ? AccessMode::write : AccessMode::read_write;
  }
  buffer_pointers_.push_back({target, static_cast<std::uint32_t>(command_.accesses.size()), 0});
  uses(access);
  return nullptr;
}

void CommandGroup::set_endpoint(std::uint32_t target, void* pointer) {
  if (target == BufferPointer::source) {
    std::get<Copy>(command_.operation).from = pointer;
  } else if (auto* const copy = std::get_if<Copy>(&command_.operation)) {
    copy->to = pointer;
  } else {
    std::get<Fill>(command_.operation).to = pointer;
  }
}

}  // namespace dagwright
