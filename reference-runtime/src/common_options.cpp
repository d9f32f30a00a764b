#include "dagwright/scheduling/common_options.hpp"

#include <string>

namespace dagwright {

CommonOptions CommonOptions::from(const OptionValues& values) {
  CommonOptions options{values.at("kernel_cache") == "split", std::nullopt};
  if (values.at("host_threads") != "elastic") options.host_threads = std::stoul(values.at("host_threads"));
  return options;
}

std::vector<OptionSpec> with_common_options(std::vector<OptionSpec> own,
                                            const std::string& default_host_threads) {
  own.push_back({"kernel_cache",
                 "bundled",
                 {"bundled", "split"},
                 0,
                 "Keep the mask of eliminated arguments with the kernel, or look it up at each launch"});
  own.push_back({"host_threads", default_host_threads, {"elastic"}, 1024, "Threads that run host tasks"});
  return own;
}

OptionSpec placement_option(const Placements& placements, const std::string& default_name) {
  OptionSpec spec{"placement", default_name, {}, 0, "How an out-of-order queue picks a lane"};
  for (const auto& [name, placement] : placements) spec.words.push_back(name);
  return spec;
}

}  // namespace dagwright
