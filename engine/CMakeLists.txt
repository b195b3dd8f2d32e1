set(public_headers $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

# Text, files and statistics, for every part of this project. Its headers are not installed.
file(GLOB sources CONFIGURE_DEPENDS base/*.cpp)
substep_library(substep_base ${sources})
target_include_directories(substep_base PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/base/include>
                                               ${public_headers} PRIVATE ${SUBSTEP_XXHASH_INCLUDE_DIR})
target_link_libraries(substep_base PRIVATE fmt::fmt)

# Substep::engine needs only OpenCL.
substep_library(
  substep_engine
  compute/cl.cpp compute/cl_backend.cpp compute/device.cpp compute/events.cpp compute/program.cpp compute/readback.cpp
  compute/staging_buffer.cpp
  compute/cache.cpp compute/device_choice.cpp compute/device_speed.cpp
  pacing/adaptive_loop.cpp pacing/budget_controller.cpp pacing/comparison_loops.cpp pacing/cost_model.cpp
  pacing/dispatcher.cpp pacing/frame_schedule.cpp pacing/pacer.cpp pacing/scheduler.cpp pacing/settings.cpp
  pacing/stall_watch.cpp pacing/step_layout.cpp pacing/step_quota.cpp pacing/submitter.cpp pacing/workload.cpp
  pacing/display_lock.cpp pacing/playhead.cpp pacing/refresh_grid.cpp pacing/refresh_search.cpp pacing/refresh_tracker.cpp
  telemetry/motion_meter.cpp
  recorder/command_causes.cpp recorder/command_clock.cpp recorder/recorder.cpp
  telemetry/batch_timer.cpp telemetry/causes.cpp telemetry/frame_log.cpp telemetry/frame_record.cpp
  telemetry/frame_tally.cpp telemetry/marks.cpp telemetry/verdict.cpp
  writers/capture_format.cpp writers/frame_file.cpp writers/growing_file.cpp writers/trace_format.cpp)
add_library(Substep::engine ALIAS substep_engine)
substep_embed(substep_engine engine_files ${PROJECT_SOURCE_DIR}/kernels/engine/mark.cl
              ${PROJECT_SOURCE_DIR}/kernels/engine/speed.cl)
target_include_directories(substep_engine PUBLIC ${public_headers} PRIVATE . ${SUBSTEP_CLHPP_INCLUDE_DIR})
target_compile_features(substep_engine PUBLIC cxx_std_20)
target_link_libraries(substep_engine PUBLIC OpenCL::OpenCL
                      PRIVATE substep_base fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> Threads::Threads)

# The engine's private headers, for the other parts of this project.
add_library(substep_engine_internals INTERFACE)
target_include_directories(substep_engine_internals INTERFACE . ${SUBSTEP_CLHPP_INCLUDE_DIR})
target_link_libraries(substep_engine_internals INTERFACE substep_engine substep_base fmt::fmt)

if(SUBSTEP_BUILD_IMGUI)
  substep_add_panels(${CMAKE_CURRENT_SOURCE_DIR})
  substep_warnings(substep_imgui)
endif()

if(NOT SUBSTEP_BUILD_GL)
  return()
endif()

# OpenGL's functions and object owners, without OpenCL: the hand-off and render/ share them.
substep_library(substep_gl_objects gl/gl.cpp gl/gpu_clock.cpp gl/gpu_flag.cpp)
target_include_directories(substep_gl_objects PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/gl/include>
                                                     ${public_headers})
target_link_libraries(substep_gl_objects PUBLIC substep_glad PRIVATE fmt::fmt)

# Substep::gl is the hand-off. It needs no window library.
substep_library(substep_gl handoff/device_match.cpp handoff/gl_sharing.cpp handoff/interop.cpp handoff/mapped_ring.cpp
                handoff/native_linux.cpp handoff/presenter.cpp handoff/slot_handoff.cpp)
add_library(Substep::gl ALIAS substep_gl)
target_link_libraries(substep_gl PUBLIC substep_engine
                      PRIVATE $<BUILD_INTERFACE:substep_engine_internals> substep_gl_objects OpenGL::EGL OpenGL::GLX
                              ${CMAKE_DL_LIBS})
if(SUBSTEP_EXTERNAL_MEMORY AND SUBSTEP_VULKAN_INCLUDE_DIR)
  target_sources(substep_gl PRIVATE handoff/external_memory.cpp handoff/vulkan_allocator.cpp)
  target_include_directories(substep_gl SYSTEM PRIVATE ${SUBSTEP_VULKAN_INCLUDE_DIR})
else()
  target_sources(substep_gl PRIVATE handoff/no_external_memory.cpp)
endif()
