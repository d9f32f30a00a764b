#pragma once

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "dagwright/models/cost_model.hpp"
#include "dagwright/scenarios/import.hpp"
#include "dagwright/scenarios/unroll.hpp"
#include "target.hpp"

namespace dagwright::fuzz {

class ScratchFile {
 public:
  explicit ScratchFile(std::string_view bytes) { std::ofstream(path, std::ios::binary) << bytes; }
  ScratchFile(const ScratchFile&) = delete;
  ScratchFile& operator=(const ScratchFile&) = delete;
  ~ScratchFile() { std::filesystem::remove(path); }

  const std::string path =
      std::filesystem::temp_directory_path() / ("dagwright-fuzz-" + std::to_string(getpid()));
};

/// A trace is refused, or else gives a model that loads and a scenario that cannot hang.
inline void try_import(std::string_view trace) {
  const auto imported = [&] {
    const ScratchFile file(trace);
    return unless_refused(file.path, [&] { return scenarios::import_trace(file.path); });
  }();
  if (!imported) return;
  load_model(ScratchFile(imported->model).path);
  const scenarios::Scenario scenario = scenarios::parse_scenario({"imported.yaml", imported->scenario});
  const std::optional<rules::ProgramVerdict> verdict = analyse_program(unroll(scenario).value(), {});
  require(!verdict || !verdict->deadlock, "an imported scenario cannot deadlock");
}

}  // namespace dagwright::fuzz
