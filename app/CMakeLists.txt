substep_sources(sources *.cpp */*.cpp)
if(APPLE)
  list(FILTER sources EXCLUDE REGEX "/record/(record|watch_window)\\.cpp$")
endif()
add_executable(substep ${sources})
substep_warnings(substep)
substep_manifest(substep)
substep_load_opencl_late(substep)
file(GLOB templates CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/new/*/*)
substep_embed(substep app_files ${PROJECT_SOURCE_DIR}/kernels/doctor/load.cl ${templates}
              ${PROJECT_SOURCE_DIR}/docs/images/harbour.jpg)
substep_embed_report_page(substep)
target_include_directories(substep PRIVATE .)
target_compile_definitions(substep PRIVATE SUBSTEP_VERSION="${PROJECT_VERSION}")
target_link_libraries(substep PRIVATE substep_validation substep_render Substep::gl Substep::imgui substep_widgets
                                      substep_recording substep_telemetry substep_cost_model substep_compute substep_base fmt::fmt
                                      CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
                                      $<TARGET_NAME_IF_EXISTS:substep_d3d11_internals>)
