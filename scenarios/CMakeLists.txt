find_package(simdjson REQUIRED)
find_package(SQLite3 REQUIRED)

dagwright_library(scenarios
  src/format/copy_flow.cpp
  src/format/declarations.cpp
  src/format/keys.cpp
  src/format/names.cpp
  src/format/own_kernels.cpp
  src/format/scenario.cpp
  src/format/step_reader.cpp
  src/format/step_syntax.cpp
  src/format/storage.cpp
  src/format/usage.cpp
  src/import/awaited.cpp
  src/import/chrome_events.cpp
  src/import/costs.cpp
  src/import/declared_names.cpp
  src/import/edges.cpp
  src/import/host_waits.cpp
  src/import/import.cpp
  src/import/model_writer.cpp
  src/import/nsight_export.cpp
  src/import/plan.cpp
  src/import/pytorch_trace.cpp
  src/import/scenario_writer.cpp
  src/import/sqlite_file.cpp
  src/import/step_shapes.cpp
  src/import/timeline.cpp
  src/import/trace.cpp
  src/player/command_builder.cpp
  src/player/data_kernel.cpp
  src/player/host_actions.cpp
  src/player/idleness.cpp
  src/player/player.cpp
  src/player/program_sync.cpp
  src/player/replay.cpp
  src/player/stage.cpp
  src/player/step_values.cpp
  src/player/thread_player.cpp
  src/player/unroll.cpp
  src/record/journal_reader.cpp
  src/record/recorded_program.cpp
  src/record/recorded_storage.cpp
  src/record/recording.cpp
  src/record/thread_lives.cpp
  src/write/folding.cpp
  src/write/naming.cpp
  src/write/step_writer.cpp)
dagwright_ship(dagwright_scenarios dagwright::scenarios::shipped_scenarios dagwright/scenarios/scenario.hpp
               studies/*.yaml workloads/*.yaml cases/*.yaml)
target_link_libraries(dagwright_scenarios PUBLIC dagwright::rules dagwright::formats
                      PRIVATE fmt::fmt simdjson::simdjson SQLite3::SQLite3)
