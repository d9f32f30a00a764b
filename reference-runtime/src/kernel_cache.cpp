#include "kernel_cache.hpp"

#include <utility>

#include "dagwright/seams/driver.hpp"
#include "dagwright/seams/observer.hpp"
#include "runtime_core.hpp"

namespace dagwright {

KernelRecord::KernelRecord(RuntimeCore& core, KernelDefinition definition)
    : core_(core),
      definition_(std::move(definition)),
      mask_(decode_argument_mask(definition_.argument_mask)) {
  while (functions_.size() < core.world.driver.traits().devices) functions_.emplace_back(core.world.platform);
}

KernelRecord::~KernelRecord() {
  for (const auto& function : functions_) {
    if (function.peek()) core_.world.driver.destroy(*function.peek());
  }
}

Function KernelRecord::function_on(DeviceId device) {
  return *functions_[index_of(device)].get([&] {
    // To an observer this time is the runtime's, and not the program's.
    const ObservedWait observed(core_.world, {Wait::Kind::other_call});
    return core_.world.driver.compile(device, definition_);
  });
}

KernelRecord& KernelCache::add(RuntimeCore& core, KernelDefinition definition) {
  if (!definition.argument_mask.empty()) any_mask_.store(true);
  const auto tables = tables_.lock();
  KernelRecord& record = tables->records.emplace_back(core, std::move(definition));
  const std::size_t image = tables->images[&record] = tables->records.size();
  tables->masks[image][record.name()] = record.mask();
  return record;
}

ArgumentMask KernelCache::look_up_mask(const KernelRecord& kernel) {
  if (!any_mask_.glance()) return {};
  const Recap recap(platform_);
  auto tables = tables_.lock();
  tables->meter.charge(Work::cache_lookup, 3);
  ArgumentMask mask = tables->masks.at(tables->images.at(&kernel)).at(kernel.name());
  tables.unlock();
  recap.keep_only("looked up a mask");
  return mask;
}

void KernelCache::publish_work() {
  if (any_mask_.glance()) tables_.lock()->meter.publish();
}

void Kernel::build(DeviceId device) const {
  if (record_ == nullptr) throw InputError("the kernel handle is empty");
  record_->core().require(device);
  record_->function_on(device);
}

}  // namespace dagwright
