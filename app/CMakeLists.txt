add_executable(
  substep
  main.cpp command_line.cpp
  bench/all_pairs.cpp bench/bench.cpp bench/handoff_cost.cpp bench/pacing.cpp
  common/interrupt.cpp common/scene_setup.cpp common/summary.cpp
  list/list.cpp
  run/control_panel.cpp run/demo.cpp run/graphics.cpp run/notices.cpp run/overlay.cpp run/recorder.cpp run/run.cpp
  run/world.cpp
  simulate/progress_bar.cpp simulate/simulate.cpp)
substep_warnings(substep)
target_include_directories(substep PRIVATE .)
target_compile_definitions(substep PRIVATE SUBSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(substep PRIVATE substep_sim substep_render Substep::gl Substep::imgui substep_engine_internals
                                      CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
