#include "kernel_record.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <string_view>

#include "host_pool.hpp"
#include "session.hpp"
#include "sycl/scheduling/exception.hpp"

namespace sycl::detail {
namespace {

constexpr size_t most_blocks = INT32_MAX;

std::string name_of(const kernel_type& type, origin where) {
  // GCC writes "... [with Name = jacobi::sweep]", and clang "... [Name = jacobi::sweep]".
  std::string_view name = type.signature;
  name.remove_prefix(name.find("= ") + 2);
  name.remove_suffix(1);
  // Scopes are dropped: GCC names even the function and the lambda in which the class was declared.
  int depth = 0;
  for (size_t end = name.size(); end > 0; --end) {
    const char last = name[end - 1];
    depth += static_cast<int>(last == '>' || last == ')') - static_cast<int>(last == '<' || last == '(');
    if (depth == 0 && last == ':') {
      name.remove_prefix(end);
      break;
    }
  }
  if (name.starts_with("fill_kernel<") || name.starts_with("copy_kernel<"))
    return std::string(name.substr(0, 4));
  const bool is_lambda = name.starts_with('<') || name.starts_with('(') || name.starts_with("__nv_");
  if (!is_lambda) return std::string(name);
  return fmt::format("{}_{}", std::filesystem::path(where.file).stem().string(), where.line);
}

// On the host the grid only carries the number of units, as two digits that are never 0.
dagwright::Extent grid_for_host(size_t units) {
  return {static_cast<std::uint32_t>((units - 1) % most_blocks + 1),
          static_cast<std::uint32_t>((units - 1) / most_blocks + 1)};
}
size_t units_in(const dagwright::Extent& grid) { return (grid.y - 1) * most_blocks + grid.x; }

void run_from_stream(const kernel_type& type, kernel_record& record, const dagwright::LaunchShape& shape,
                     const dagwright::Arguments& arguments) {
  const void* const body = type.destroy != nullptr ? arguments.get<const void*>(0) : arguments.data(0);
  run_on_host({type.run, body, units_in(shape.grid), shape.shared_bytes}, record.was_long);
  if (type.destroy == nullptr) return;
  current_duty = Duty::destroying_captures;
  type.destroy(body);
  current_duty = Duty::none;
}

void find_native_function(const kernel_type& type, bool wide, dagwright::KernelDefinition& definition) {
  if (type.find_on_gpu == nullptr) {
    throw exception(
        errc::kernel_not_supported,
        "kernel " + definition.name + " was not compiled by nvcc, so it needs DAGWRIGHT_DEVICE=host");
  }
  const gpu_function found = type.find_on_gpu(Session::get().gpu_number(), wide);
  if (found.error != nullptr)
    throw exception(errc::kernel_not_supported, "kernel " + definition.name + ": " + found.error);
  definition.native = found.handle;
  definition.native_awaits_predecessor = found.awaits_predecessor;
  // The CUDA runtime library has started by now, and unloads the kernels at exit.
  [[maybe_unused]] static const bool once = (Session::finish_first_at_exit(), true);
}

[[gnu::noinline]] kernel_record& make_record(kernel_type& type, bool wide, origin where) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  const std::atomic_ref published(type.records[wide ? 1 : 0]);
  if (kernel_record* const earlier = published) return *earlier;
  auto record = std::make_unique<kernel_record>();
  dagwright::KernelDefinition definition{.name = name_of(type, where)};
  if (Session::get().is_on_gpu()) {
    find_native_function(type, wide, definition);
  } else {
    definition.host = [&type, &own = *record](const auto& shape, const auto& arguments) {
      run_from_stream(type, own, shape, arguments);
    };
  }
  record->kernel = Session::get().runtime().make_kernel(std::move(definition));
  published = record.get();
  return *record.release();
}

dagwright::LaunchShape shape_on_gpu(const KernelLaunch& launch) {
  const size_t threads =
      launch.group_threads != 0 ? launch.group_threads : std::min<size_t>(launch.units, narrow_block);
  const size_t blocks = launch.group_threads != 0 ? launch.units : (launch.units - 1) / threads + 1;
  if (blocks > most_blocks) fail(errc::nd_range, "a kernel on the GPU has at most 2^31 - 1 work-groups");
  return {{static_cast<std::uint32_t>(blocks)}, {static_cast<std::uint32_t>(threads)}};
}

}  // namespace

dagwright::CommandGroup command_for(const KernelLaunch& launch, origin where) {
  kernel_type& type = launch.type;
  const bool is_on_gpu = Session::get().is_on_gpu();
  const bool wide = is_on_gpu && launch.group_threads > narrow_block;
  kernel_record* record = std::atomic_ref(type.records[wide ? 1 : 0]).load(std::memory_order_acquire);
  if (record == nullptr) record = &make_record(type, wide, where);

  dagwright::LaunchShape shape =
      is_on_gpu ? shape_on_gpu(launch) : dagwright::LaunchShape{grid_for_host(launch.units)};
  shape.shared_bytes = static_cast<std::uint32_t>(launch.local_bytes);
  dagwright::CommandGroup command = dagwright::CommandGroup::launch(record->kernel, shape);
  if (is_on_gpu || type.destroy == nullptr) {
    command.argument_bytes(launch.body, type.body_bytes);
  } else {
    command.argument(launch.body);
  }
  return command;
}

dagwright::CommandGroup empty_command() {
  static const dagwright::Kernel nothing = [] {
    dagwright::KernelDefinition definition{.name = "nothing", .host = [](const auto&, const auto&) {}};
    if (Session::get().is_on_gpu()) definition.on_stream = [](void* /*stream*/, const auto& /*arguments*/) {};
    return Session::get().runtime().make_kernel(std::move(definition));
  }();
  return dagwright::CommandGroup::launch(nothing, {});
}

}  // namespace sycl::detail
