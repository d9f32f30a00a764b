#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "costs.hpp"
#include "timeline.hpp"

namespace dagwright::scenarios::importing {

/// The queues, memory and kernels of an imported scenario. No name holds text that YAML could misread.
class DeclaredNames {
 public:
  DeclaredNames(const Timeline& timeline, const Costs& costs);

  const std::string& queue(std::uint32_t stream) const { return queues_[stream]; }
  const std::string& kernel(const TimedCommand& command) const { return kernels_[command.traced->kernel]; }
  /// The keys of a step that say what the command is, such as "fill: memory, bytes: 8".
  std::string operation(const TimedCommand& command) const;

  /// The sections of the file that declare them.
  std::string text() const;

 private:
  struct Memory {
    std::string name;
    std::string place;
  };

  Memory source_of(const TimedCommand& copy) const;
  Memory target_of(const TimedCommand& transfer) const;
  void name_queues();
  void name_kernels();
  void size_memory();

  const Timeline& timeline_;
  const Costs& costs_;
  std::uint32_t devices_;
  std::vector<std::string> queues_;
  std::vector<std::string> kernels_;
  std::map<std::string, std::pair<std::size_t, std::string>> memory_;  ///< Size and place.
  std::size_t most_bytes_ = 0;
};

}  // namespace dagwright::scenarios::importing
