#include <memory>
#include <string>

#include "acpp_scheduler.hpp"
#include "dagwright/policy.hpp"

namespace dagwright {

SchedulerType acpp_scheduler(const Placements& placements) {
  // The words are in the order of their enumeration.
  const OptionSpec queries{"event_queries",
                           "waiter",
                           {"everywhere", "once", "waiter"},
                           0,
                           "When the driver is asked whether a command is complete"};
  const auto configure = [=](const OptionValues& values) -> SchedulerFactory {
    const acpp::Options options{static_cast<acpp::EventQueries>(queries.word_index(values)),
                                std::stoul(values.at("flush_after")),
                                values.at("instant") == "on",
                                values.at("events") == "coarse",
                                placements.at(values.at("placement")),
                                std::stoul(values.at("lanes")),
                                CommonOptions::from(values)};
    return [options](const Services& services) {
      return std::make_unique<acpp::AcppScheduler>(services, options);
    };
  };
  const std::vector<OptionSpec> own{
      queries,
      {"flush_after",
       "100",
       {},
       1'000'000,
       "Commands and accesses that may pile up before the worker is given them",
       0},
      {"instant",
       "off",
       {"off", "on"},
       0,
       "Let the caller launch a command with no buffer on an in-order queue"},
      {"events",
       "fine",
       {"fine", "coarse"},
       0,
       "Record an event after each command, or only when another lane needs one"},
      placement_option(placements, "dependencies"),
      {"lanes", "2", {}, 64, "Streams of a device for kernels, and as many again for copies"}};
  return {"acpp", with_common_options(own, "elastic"), configure};
}

}  // namespace dagwright
