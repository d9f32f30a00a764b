#include "session.hpp"

#include <unistd.h>

#include <cstdlib>

#include "dagwright/seams/observer.hpp"
#include "failure.hpp"
#include "sycl/scheduling/device.hpp"

namespace sycl::detail {
namespace {

constinit std::atomic<bool> program_has_gpu_kernels = false;

std::string variable(const char* name, const char* fallback = "") {
  const char* const value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing here sets one.
  return value != nullptr && *value != '\0' ? value : fallback;
}

bool is_told_to_pose() {
  const std::string wanted = variable("DAGWRIGHT_POSE_AS");
  if (!wanted.empty() && wanted != "gpu") fail(errc::invalid, "DAGWRIGHT_POSE_AS: the only value is gpu");
  return !wanted.empty();
}

dagwright::Machine open_machine(dagwright::DeviceChoice& choice) {
  const auto open = [&](const std::string& device) {
    const std::string kind = device.substr(0, device.find(':'));
    if (kind != "host" && kind != "cuda") {
      throw exception(errc::invalid, "DAGWRIGHT_DEVICE=" + device +
                                         ": a SYCL program runs on host, cuda or cuda:N. `dagwright record` "
                                         "takes it into the simulator");
    }
    choice = dagwright::DeviceChoice::parse(device);
    return dagwright::open({.device = device, .policy = variable("DAGWRIGHT_POLICY", "default")});
  };
  if (const std::string named = variable("DAGWRIGHT_DEVICE"); !named.empty()) return open(named);
  try {
    if (program_has_gpu_kernels) return open("cuda");
  } catch (const dagwright::DeviceError&) {
    // The default device is the best that there is, and the same kernels run on the host.
  }
  return open("host");
}

}  // namespace

bool note_gpu_kernels() { return program_has_gpu_kernels = true; }

unsigned next_object_number() {
  // Each thread takes numbers a block at a time.
  constexpr unsigned block = 1024;
  static std::atomic<unsigned> taken = 0;
  thread_local unsigned next = 0;
  if (next % block == 0) next = taken.fetch_add(block, std::memory_order_relaxed) + 1;
  return next++;
}

backend active_backend() noexcept {
  try {
    return Session::get().is_on_gpu() ? backend::cuda : backend::host;
  } catch (const exception&) {
    // Whatever needs the device will throw again.
    return backend::host;
  }
}

Session& Session::get() {
  static Session* const session = translating([] { return new Session; });
  return *session;
}

Session::Session()
    : process_(getpid()),
      poses_as_gpu_(is_told_to_pose()),
      machine_(open_machine(choice_)),
      is_on_gpu_(choice_.kind == "cuda"),
      runtime_(machine_.make_runtime()),
      reaper_(runtime_.world()) {
  finish_first_at_exit();
  // The main thread's objects go before any static one, which a host task may be using.
  struct Finisher {
    ~Finisher() { get().finish(); }
  };
  if (gettid() == process_) thread_local const Finisher finisher;
}

std::size_t Session::local_memory_bytes() const {
  // A CUDA kernel has 48 KiB without opting in to more.
  return is_on_gpu_ ? 48 << 10 : 1 << 20;
}

void Session::release_later(std::size_t bytes, std::move_only_function<void()> release,
                            Reaper::Pause longest) {
  // As in a submission, a pause is safe only behind work that needs nothing more from the host.
  const bool may_pause = current_duty == Duty::none && accessors_held == 0 && host_tasks_pending == 0;
  reaper_.add(bytes, std::move(release), may_pause ? longest : Reaper::Pause::never);
}

void Session::finish_first_at_exit() {
  std::atexit([] { get().finish(); });
}

void Session::finish() {
  // In each of these cases some command can never complete.
  if (getpid() != process_ || current_duty != Duty::none || accessors_held != 0) return;
  const dagwright::World& world = runtime_.world();
  world.observer->tidies_up(world.platform.current_thread());
  try {
    for (const dagwright::Queue& made : queues_.all()) made.wait({});
  } catch (const dagwright::Error& error) {
    end_unless_told(error);
  }
  reaper_.drain();
}

}  // namespace sycl::detail
