find_package(GTest REQUIRED)
include(GoogleTest)

add_library(substep_test_driver SHARED driver/descriptions.cpp driver/layer.cpp driver/objects.cpp driver/queues.cpp
                                       driver/sharing.cpp)
substep_warnings(substep_test_driver)
set_target_properties(substep_test_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_link_libraries(substep_test_driver PRIVATE OpenGL::OpenGL nlohmann_json::nlohmann_json Threads::Threads)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp engine/*.cpp sim/*.cpp render/*.cpp app/*.cpp)
add_executable(substep_tests ${sources})
substep_warnings(substep_tests)
target_include_directories(substep_tests PRIVATE .)
target_compile_options(substep_tests PRIVATE $<$<CONFIG:Release>:-O1>) # They compile in half the time.
target_compile_definitions(substep_tests PRIVATE SUBSTEP_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(substep_tests PRIVATE substep_sim substep_render Substep::gl substep_engine_internals
                                            substep_test_driver GTest::gmock nlohmann_json::nlohmann_json PkgConfig::stb)
add_dependencies(substep_tests substep)
gtest_discover_tests(substep_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
