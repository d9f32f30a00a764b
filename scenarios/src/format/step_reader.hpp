#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "declarations.hpp"
#include "step_syntax.hpp"

namespace dagwright::scenarios {

/// A step takes a kilobyte, and aliases can make millions from a few lines, so they are counted first.
void require_few_steps(const formats::Node& threads);

/// Turns the threads of a file into steps, with every name resolved.
class StepReader {
 public:
  StepReader(Declarations& declarations, Scenario& scenario)
      : declarations_(declarations), scope_(declarations.scope), scenario_(scenario) {}

  ThreadScript read_thread(const std::string& name, const formats::Node& steps);

 private:
  struct EventName {
    std::uint32_t number = 0;
    bool indexed = false;
    bool bound = false;
    formats::Place first_use;
  };

  std::vector<Step> read_steps(const formats::Node& list, StepSetting setting);
  Step read_step(const formats::Node& node, StepSetting setting);
  void read_subject(Step& step, const formats::Node& node, const formats::Node& value);
  void read_options(Step& step, const formats::Node& node);
  void read_loop(Step& step, const formats::Node& node, const formats::Node& rounds);

  Reference kernel(const formats::Node& node);
  Reference storage(const formats::Node& node, bool may_be_range = false) const;
  std::optional<Reference> copy_end(const formats::Node& node) const;
  Reference queue(const formats::Node& node) const;
  Reference event(const formats::Node& node, bool binds, bool may_be_range = false);
  /// A mutex, flag or channel, which need no declaration.
  Reference shared_name(const formats::Node& node, std::string_view what);

  Declarations& declarations_;
  formats::Scope& scope_;
  Scenario& scenario_;
  std::map<std::string, EventName> events_;  ///< Of the thread being read.
  std::map<std::string, std::uint32_t> shared_names_;
  std::uint32_t steps_read_ = 0;
};

}  // namespace dagwright::scenarios
