#include "kernel_cache.hpp"

#include <utility>

#include "dagwright/seams/driver.hpp"
#include "runtime_core.hpp"

namespace dagwright {

KernelRecord::KernelRecord(RuntimeCore& core, KernelDefinition definition)
    : core_(core), definition_(std::move(definition)) {
  while (functions_.size() < core.world.driver.traits().devices) functions_.emplace_back(core.world.platform);
}

KernelRecord::~KernelRecord() {
  for (const auto& function : functions_) {
    if (function.peek()) core_.world.driver.destroy(*function.peek());
  }
}

Function KernelRecord::function_on(DeviceId device) {
  return *functions_[index_of(device)].get([&] { return core_.world.driver.compile(device, definition_); });
}

KernelRecord& KernelCache::add(RuntimeCore& core, KernelDefinition definition) {
  return records_.lock()->all.emplace_back(core, std::move(definition));
}

void Kernel::build(DeviceId device) const {
  if (record_ == nullptr) throw InputError("the kernel handle is empty");
  record_->core().require(device);
  record_->function_on(device);
}

}  // namespace dagwright
