#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "dagwright/policy.hpp"
#include "dagwright/scheduling/placement.hpp"
#include "dagwright/scheduling/worker_pool.hpp"

namespace dagwright {

/// The options that every shipped scheduler has.
struct CommonOptions {
  bool splits_kernel_cache = false;
  std::optional<std::size_t> host_threads;  ///< Elastic if none.

  static CommonOptions from(const OptionValues& values);
  PoolSize host_pool(const Platform& platform) const {
    return {host_threads.value_or(platform.cores()), !host_threads};
  }
};

/// Appends `kernel_cache` and `host_threads`.
std::vector<OptionSpec> with_common_options(std::vector<OptionSpec> own,
                                            const std::string& default_host_threads);

OptionSpec placement_option(const Placements& placements, const std::string& default_name);

}  // namespace dagwright
