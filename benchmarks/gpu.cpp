// Times the policy `default` on CUDA beside hand-written driver code, the other presets and `direct`. Every
// run has a new runtime, so it pays for its own threads and graphs.

#include "bare_driver.hpp"
#include "dagwright/seams/driver.hpp"
#include "gpu_api.hpp"
#include "rounds.hpp"
#include "sycl/workloads.hpp"

namespace dagwright::benchmarks {
namespace {

using Hold = std::function<void(const Contest&)>;

std::string name_of(const std::string& scenario, const formats::Overrides& params) {
  std::string name = scenario;
  for (const auto& [key, value] : params) name.append(" ").append(key).append("=").append(value);
  return name;
}

void against_the_bare_driver(Machine& machine, const Hold& hold) {
  BareDriver bare(machine.make_runtime().world().driver.traits().resident_threads);
  const auto contest = [&](const char* scenario, double (*through_api)(Runtime&), std::uint64_t items,
                           const Contender& baseline, double target) {
    const Contender api{"C++ API", [&] {
                          Runtime runtime = machine.make_runtime();
                          return through_api(runtime);
                        }};
    hold({scenario,
          static_cast<double>(items),
          {baseline},
          {through_player("scenario", machine, "default", scenario), api},
          target});
  };
  const Contender loop{"bare launch", [&] { return bare.launch_loop(); }};
  contest("chain", api::chain, launches, loop, 0.40);
  contest("many-readers", api::many_readers, launches, loop, 0.40);
  contest("independent", api::independent, launches, loop, 0.25);
  contest("stencil", api::stencil, launches, loop, 0.33);
  contest("irregular", api::irregular, launches, loop, 0.60);
  hold({"sycl",
        static_cast<double>(launches),
        {loop},
        {{"chain", [] { return sycl_work::chain(launches); }},
         {"in-order USM", [] { return sycl_work::in_order(launches); }},
         {"independent", [] { return sycl_work::independent(launches); }}},
        0.45});
  contest("md-step", api::md, md_steps, {"three streams", [&] { return bare.md_on_three_streams(); }}, 0.55);
  contest("host-alternate", api::host_alternate, round_trips,
          {"launch, host function", [&] { return bare.launch_and_host_function(); }}, 0.46);
  contest("round-trip", api::round_trip, round_trips,
          {"launch, synchronise", [&] { return bare.launch_and_synchronise(); }}, 1.05);
}

/// Of each family, the presets that differ on these workloads.
void against_other_presets(Machine& machine, const Hold& hold) {
  Machine pair = open({.device = "cuda", .devices = 2, .shared_context = true});
  const std::vector<std::pair<std::string, formats::Overrides>> workloads{
      {"md-step", {{"size", "100"}, {"steps", "100"}}},
      {"cholesky", {}},
      {"halo", {}},
      {"stencil", {{"grain", "100us"}, {"steps", "200"}}}};
  for (const auto& [scenario, params] : workloads) {
    Machine& used = scenario == "halo" ? pair : machine;
    Contest contest{"presets: " + name_of(scenario, params),
                    1,
                    {},
                    {through_player("scenario", used, "default", scenario, params)},
                    1.03,
                    7};
    for (const char* const policy : {"direct", "dpcpp-2024", "acpp-2024", "acpp-instant"})
      contest.baselines.push_back(through_player(policy, used, policy, scenario, params));
    hold(contest);
  }
}

void against_direct(Machine& machine, const Hold& hold) {
  std::vector<std::pair<std::string, formats::Overrides>> workloads{
      {"independent", {{"width", "5"}}},
      {"stencil", {{"width", "3"}}},
      {"stencil", {{"width", "13"}, {"steps", "800"}}},
      {"stencil", {{"grain", "10us"}}},
      {"long-among-short", {{"long", "50us"}}},
      {"long-among-short", {}},
      {"four-submitters", {}},
      {"bursts", {{"kernels", "1000"}, {"bursts", "10"}, {"args", "200"}}}};
  for (const char* const kernels : {"3", "5", "10", "30"}) {
    workloads.push_back({"bursts", {{"kernels", kernels}}});
    workloads.push_back({"bursts", {{"kernels", kernels}, {"width", "4"}}});
  }
  for (const char* const kernels : {"10", "30", "100", "300", "1000"})
    workloads.push_back({"chain", {{"n", kernels}}});
  for (const auto& [scenario, params] : workloads) {
    hold({"direct: " + name_of(scenario, params),
          1,
          {through_player("direct", machine, "direct", scenario, params)},
          {through_player("scenario", machine, "default", scenario, params)},
          1.05,
          11});
  }
}

}  // namespace
}  // namespace dagwright::benchmarks

int main(int count, char** words) {
  using namespace dagwright::benchmarks;
  return hold(count, words, [](const Hold& hold_one) {
    dagwright::Machine machine = dagwright::open({.device = "cuda"});
    against_the_bare_driver(machine, hold_one);
    against_other_presets(machine, hold_one);
    against_direct(machine, hold_one);
  });
}
