find_package(GTest REQUIRED)
find_package(X11 REQUIRED)
include(GoogleTest)

add_library(substep_test_driver SHARED driver/descriptions.cpp driver/layer.cpp driver/objects.cpp driver/queues.cpp
                                       driver/sharing.cpp)
substep_warnings(substep_test_driver)
# Its parts each have a `below` of their own, so they are never joined into one source.
set_target_properties(substep_test_driver PROPERTIES UNITY_BUILD OFF LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(substep_test_driver PRIVATE OpenGL::OpenGL nlohmann_json::nlohmann_json Threads::Threads)

# Stands in for a desktop's display, by LD_PRELOAD.
add_library(substep_test_display SHARED display/preload.cpp)
substep_warnings(substep_test_display)
set_target_properties(substep_test_display PROPERTIES UNITY_BUILD OFF LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(substep_test_display PRIVATE ../validation ../engine/include)
target_link_libraries(substep_test_display PRIVATE glfw OpenGL::OpenGL ${CMAKE_DL_LIBS})

# A plain OpenCL program, for `substep record` to be tried on.
add_executable(substep_test_subject layer/subject.cpp)
substep_warnings(substep_test_subject)
set_target_properties(substep_test_subject PROPERTIES UNITY_BUILD OFF)
target_link_libraries(substep_test_subject PRIVATE OpenCL::OpenCL Threads::Threads ${CMAKE_DL_LIBS})

# ThreadSanitizer gets the engine's tests alone, which saves building the simulations and the program a third time.
if(SUBSTEP_SANITIZE_THREADS)
  file(GLOB sources CONFIGURE_DEPENDS engine/*.cpp)
  add_executable(substep_engine_tests ${sources} support/files.cpp support/files_posix.cpp support/main.cpp support/process.cpp
                                      support/virtual_machine.cpp sanitize/thread_options.cpp)
  substep_warnings(substep_engine_tests)
  target_include_directories(substep_engine_tests PRIVATE . ../validation)
  target_compile_definitions(substep_engine_tests PRIVATE SUBSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(substep_engine_tests PRIVATE substep_render Substep::gl substep_engine_internals
                                                     substep_test_driver GTest::gmock nlohmann_json::nlohmann_json)
  gtest_discover_tests(substep_engine_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
  return()
endif()

substep_sources(sources support/*.cpp engine/*.cpp layer/*_test.cpp sim/*.cpp render/*.cpp app/*.cpp)
# The program's reader of captures is fuzzed, which would be too slow with a process for each trial.
set(capture_reader capframex capture_columns foreign_frames frame_table reader)
list(TRANSFORM capture_reader REPLACE ".+" "../app/report/\\0.cpp")
# What a log and a plot do in a long run is quicker to reach without one.
add_executable(substep_tests ${sources} ${capture_reader} ../app/common/metric_log.cpp ../app/overlay/metric_history.cpp)
substep_warnings(substep_tests)
target_include_directories(substep_tests PRIVATE . ../app)
target_compile_options(substep_tests PRIVATE $<$<CONFIG:Release>:-O1>) # They compile in half the time.
target_compile_definitions(substep_tests PRIVATE SUBSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(substep_tests PRIVATE substep_validation substep_render Substep::gl substep_engine_internals
                                            substep_recording substep_test_driver GTest::gmock nlohmann_json::nlohmann_json
                                            PkgConfig::stb substep_imgui_backends X11::X11)
set_source_files_properties(support/drop.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # For Xlib's macros.
# Looking for a label visits every pixel of a window, many times in a test.
set_source_files_properties(support/labels.cpp support/pixels.cpp PROPERTIES COMPILE_OPTIONS -O2 SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(substep_tests substep substep_test_display substep_test_subject problem_backlog problem_start_lag
                 problem_tiny_copy problem_flush problem_readback problem_healthy)
if(SUBSTEP_SANITIZE)
  target_sources(substep PRIVATE sanitize/options.cpp)
  target_sources(substep_tests PRIVATE sanitize/options.cpp)
  target_sources(substep_test_subject PRIVATE sanitize/options.cpp)
  set_source_files_properties(sanitize/options.cpp TARGET_DIRECTORY substep substep_tests
                              PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
# These keep pace with a modelled display or a frame rate in real time, which another test on the same two cores can prevent.
# Those of Wine share its one server.
set(in_real_time "Vsync*:EvenMotion.*:FiveProblems.*:Wine.*")
gtest_discover_tests(substep_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "-${in_real_time}"
                     PROPERTIES TIMEOUT 300)
gtest_discover_tests(substep_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES TEST_FILTER "${in_real_time}"
                     PROPERTIES TIMEOUT 300 RUN_SERIAL ON)

if(NOT SUBSTEP_SANITIZE)
  add_test(NAME Package COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${PROJECT_BINARY_DIR} "${SUBSTEP_IMGUI_BACKENDS}"
                                "${CMAKE_PREFIX_PATH}")
  set_tests_properties(Package PROPERTIES TIMEOUT 600 COST 100)
endif()

# Oclgrind reports to its log and lets the program go on, so its reports are what fails these.
find_program(SUBSTEP_OCLGRIND oclgrind)
if(SUBSTEP_OCLGRIND AND NOT SUBSTEP_SANITIZE)
  add_test(NAME Oclgrind COMMAND ${SUBSTEP_OCLGRIND} --data-races --check-api $<TARGET_FILE:substep_tests>
                                 --gtest_filter=*.InSmallSystems*)
  # With the heap full of rubbish, a kernel on which Oclgrind itself misreads fails every time, and not by chance.
  set_tests_properties(Oclgrind PROPERTIES TIMEOUT 600 COST 100
                       ENVIRONMENT "MALLOC_PERTURB_=170;GLIBC_TUNABLES=glibc.malloc.tcache_count=0"
                       FAIL_REGULAR_EXPRESSION "data race|Invalid |divergence|Oclgrind - |Uninitialized")
endif()
