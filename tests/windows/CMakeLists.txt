# The tests that are built for Windows, to run under Wine. They lie in a folder of their own, beside an OpenCL.dll that
# has the test driver in it. tests/app/wine_test.cpp runs the program itself, from Linux.
find_package(GTest REQUIRED CONFIG)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)

find_file(SUBSTEP_OPENCL_EXPORTS OpenCL.def PATH_SUFFIXES lib REQUIRED)
file(STRINGS ${SUBSTEP_OPENCL_EXPORTS} functions REGEX "^cl")
# A layer's table lacks Intel's, and the others here are deprecated.
list(FILTER functions EXCLUDE REGEX "INTEL$")
list(REMOVE_ITEM functions clCreateImage2D clCreateImage3D clEnqueueBarrier clEnqueueMarker clEnqueueWaitForEvents
                           clGetExtensionFunctionAddress clSetCommandQueueProperty clUnloadCompiler)
list(TRANSFORM functions REPLACE ".+" "SUBSTEP_FUNCTION(\\0)\n" OUTPUT_VARIABLE macros)
list(TRANSFORM functions REPLACE ".+" "\\0 = forward_\\0\n" OUTPUT_VARIABLE exports)
string(JOIN "" macros ${macros})
string(JOIN "" exports ${exports})
file(CONFIGURE OUTPUT opencl_functions.inc CONTENT "${macros}")
# The first three are the functions of driver/driver.hpp, as GCC spells them.
file(CONFIGURE OUTPUT OpenCL.def CONTENT "EXPORTS
_ZN7substep11test_driver10set_faultsERKNS0_6FaultsE
_ZN7substep11test_driver6countsEv
_ZN7substep11test_driver6loadedEv
${exports}")

file(GLOB sources CONFIGURE_DEPENDS ../driver/*.cpp driver/*.cpp)
add_library(substep_test_driver SHARED ${sources} ${CMAKE_CURRENT_BINARY_DIR}/OpenCL.def)
substep_warnings(substep_test_driver)
set_target_properties(substep_test_driver PROPERTIES UNITY_BUILD OFF PREFIX "" OUTPUT_NAME OpenCL)
target_include_directories(substep_test_driver PRIVATE .. ${PROJECT_SOURCE_DIR}/engine/base/include ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(substep_test_driver PRIVATE opengl32 nlohmann_json::nlohmann_json)

add_executable(substep_stand_in_ffmpeg stand_in_ffmpeg.cpp)
substep_warnings(substep_stand_in_ffmpeg)
substep_manifest(substep_stand_in_ffmpeg)
set_target_properties(substep_stand_in_ffmpeg PROPERTIES UNITY_BUILD OFF OUTPUT_NAME ffmpeg
                                                         RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/stand-ins)

function(substep_windows_tests target)
  add_executable(${target} ${ARGN} ../support/files.cpp ../support/files_windows.cpp ../support/main.cpp)
  set_source_files_properties(../support/files_windows.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  substep_warnings(${target})
  substep_manifest(${target})
  target_include_directories(${target} PRIVATE .. ${PROJECT_SOURCE_DIR}/app)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
  target_compile_definitions(${target} PRIVATE SUBSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE substep_render Substep::gl substep_engine_internals substep_test_driver GTest::gmock)
endfunction()

# What only Windows has, and the hand-off to OpenGL through WGL.
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
substep_windows_tests(substep_windows_tests ${sources} ../engine/handoff_test.cpp ../../app/platform/desktop_windows.cpp
                      ../../app/platform/helper_program_windows.cpp ../../app/platform/spawn_windows.cpp)
target_link_libraries(substep_windows_tests PRIVATE substep_d3d11_internals)

# Linux's tests of the solvers, the files and the drawing. Those left out start a Linux program or server, read the
# checkout, or take minutes on the device and nothing of the system.
file(GLOB sources CONFIGURE_DEPENDS ../sim/*.cpp ../render/*.cpp)
list(FILTER sources EXCLUDE REGEX "/(changes|disk_sync_posix|endurance|fuzz|keyboard|layers|orbits|validation|wayland)_test")
substep_windows_tests(substep_tests ${sources} ../engine/opencl_test.cpp ../support/pixels.cpp ../support/render_fixture.cpp)
set_target_properties(substep_tests PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_libraries(substep_tests PRIVATE substep_validation PkgConfig::stb nlohmann_json::nlohmann_json)
