add_executable(
  substep
  main.cpp command_line.cpp
  bench/all_pairs.cpp bench/bench.cpp bench/handoff.cpp bench/pacing.cpp
  common/handoff_cost.cpp common/interrupt.cpp common/scene_setup.cpp common/summary.cpp common/table.cpp
  doctor/backlog.cpp doctor/clinic.cpp doctor/doctor.cpp doctor/driver.cpp doctor/flush.cpp doctor/readback.cpp
  doctor/start_lag.cpp doctor/tiny_copy.cpp
  list/list.cpp
  report/comparison.cpp report/export.cpp report/figures.cpp report/html.cpp report/reader.cpp report/report.cpp
  report/svg.cpp report/text_report.cpp
  run/control_panel.cpp run/demo.cpp run/graphics.cpp run/notices.cpp run/overlay.cpp run/recording.cpp run/run.cpp
  run/run_properties.cpp run/world.cpp
  simulate/progress_bar.cpp simulate/simulate.cpp)
substep_warnings(substep)
substep_embed(substep app_files ${PROJECT_SOURCE_DIR}/assets/report/page.html
              ${PROJECT_SOURCE_DIR}/kernels/doctor/load.cl)
target_include_directories(substep PRIVATE .)
target_compile_definitions(substep PRIVATE SUBSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(substep PRIVATE substep_sim substep_render Substep::gl Substep::imgui substep_engine_internals
                                      CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
