set(public_headers $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)

# Text, files, time and statistics, for every part of this project. Its headers are not installed.
substep_sources(sources base/*.cpp)
substep_library(substep_base ${sources})
target_include_directories(substep_base PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/base/include>
                                               ${public_headers})
target_include_directories(substep_base SYSTEM PRIVATE ${SUBSTEP_XXHASH_INCLUDE_DIR} ${SUBSTEP_FAST_FLOAT_INCLUDE_DIR})
target_link_libraries(substep_base PRIVATE fmt::fmt Threads::Threads)

# Reading text files is a target of its own, so that programs which link only the engine do not need ICU.
if(SUBSTEP_BUILD_SIM)
  substep_library(substep_text_file base/text_file/text_file.cpp)
  target_include_directories(substep_text_file
                             PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/base/text_file/include>)
  target_link_libraries(substep_text_file PRIVATE substep_base fmt::fmt ICU::uc)
endif()

# OpenCL's devices, programs, events and readbacks, with its C++ bindings. Its own headers are not installed.
substep_sources(sources compute/*.cpp)
substep_library(substep_compute ${sources})
substep_embed(substep_compute compute_files ${PROJECT_SOURCE_DIR}/kernels/engine/speed.cl)
target_include_directories(substep_compute PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/compute/include>
                                                  $<BUILD_INTERFACE:${SUBSTEP_CLHPP_INCLUDE_DIR}> ${public_headers})
target_link_libraries(substep_compute PUBLIC OpenCL::OpenCL
                      PRIVATE substep_base fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# Substep::engine: the Pacer, the Recorder and their files. It needs only OpenCL. It also has what the hand-offs to
# OpenGL and to Direct3D share.
substep_sources(sources pacing/*.cpp recorder/*.cpp telemetry/*.cpp writers/*.cpp handoff/device_match.cpp
                handoff/slot_ring.cpp)
substep_library(substep_engine ${sources})
add_library(Substep::engine ALIAS substep_engine)
substep_embed(substep_engine engine_files ${PROJECT_SOURCE_DIR}/kernels/engine/mark.cl)
target_include_directories(substep_engine PUBLIC ${public_headers} PRIVATE . pacing/include telemetry/include)
target_compile_features(substep_engine PUBLIC cxx_std_20)
target_link_libraries(substep_engine PUBLIC OpenCL::OpenCL
                      PRIVATE substep_compute substep_base fmt::fmt $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
                              Threads::Threads)

# Makes a target that shows the program the headers in FOLDER/include. Their code is in the libraries that follow.
function(substep_shared_headers target folder)
  add_library(${target} INTERFACE)
  target_include_directories(${target} INTERFACE ${folder}/include)
  target_link_libraries(${target} INTERFACE ${ARGN})
endfunction()

substep_shared_headers(substep_telemetry telemetry substep_engine) # Sums over frame records, for reports.
substep_shared_headers(substep_cost_model pacing substep_engine) # The doctor shows what it makes of a driver's times.

if(SUBSTEP_BUILD_APP)
  add_subdirectory(layer)
endif()

if(SUBSTEP_BUILD_D3D11)
  substep_sources(sources d3d11/*.cpp)
  substep_library(substep_d3d11 ${sources})
  add_library(Substep::d3d11 ALIAS substep_d3d11)
  target_include_directories(substep_d3d11 PRIVATE . d3d11/include)
  target_link_libraries(substep_d3d11 PUBLIC substep_engine d3d11 PRIVATE substep_compute substep_base fmt::fmt)
  substep_shared_headers(substep_d3d11_internals d3d11 substep_d3d11) # The doctor shares a texture without a hand-off.
endif()

# Every private header of the engine, for the tests alone.
add_library(substep_engine_internals INTERFACE)
target_include_directories(substep_engine_internals INTERFACE . panels/include)
target_link_libraries(substep_engine_internals INTERFACE substep_telemetry substep_cost_model substep_compute
                                                         substep_base fmt::fmt)

if(SUBSTEP_BUILD_IMGUI)
  substep_add_panels(${CMAKE_CURRENT_SOURCE_DIR})
  substep_warnings(substep_imgui)
  # The sliders, fields and plots of the panels, so that the program's overlay looks the same.
  substep_shared_headers(substep_widgets panels substep_imgui substep_base fmt::fmt)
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
substep_sources(sources handoff/gl_*.cpp handoff/native_*.cpp)
substep_library(substep_gl ${sources} handoff/interop.cpp handoff/mapped_ring.cpp handoff/presenter.cpp
                handoff/slot_handoff.cpp)
add_library(Substep::gl ALIAS substep_gl)
target_include_directories(substep_gl PRIVATE .)
target_link_libraries(substep_gl PUBLIC substep_engine
                      PRIVATE substep_compute substep_base substep_gl_objects fmt::fmt ${substep_gl_libraries}
                              ${CMAKE_DL_LIBS})
if(SUBSTEP_EXTERNAL_MEMORY AND SUBSTEP_VULKAN_INCLUDE_DIR)
  substep_sources(sources handoff/memory_handle_*.cpp)
  target_sources(substep_gl PRIVATE ${sources} handoff/external_memory.cpp handoff/vulkan_allocator.cpp)
  target_include_directories(substep_gl SYSTEM PRIVATE ${SUBSTEP_VULKAN_INCLUDE_DIR})
  target_compile_definitions(substep_engine_internals INTERFACE SUBSTEP_HAS_EXTERNAL_MEMORY=1)
else()
  target_compile_definitions(substep_engine_internals INTERFACE SUBSTEP_HAS_EXTERNAL_MEMORY=0)
  target_sources(substep_gl PRIVATE handoff/no_external_memory.cpp)
endif()
