cmake_minimum_required(VERSION 3.22)
project(Substep VERSION 0.1.0 DESCRIPTION "A real-time particle engine" LANGUAGES C CXX)

option(SUBSTEP_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SUBSTEP_EXTERNAL_MEMORY "Build the external-memory hand-off, if Vulkan's headers are there" ON)
option(SUBSTEP_WARNINGS_AS_ERRORS "Stop at any compiler warning" OFF)
option(SUBSTEP_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

include(cmake/Flags.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

add_subdirectory(engine)
add_subdirectory(sim)
add_subdirectory(render)
add_subdirectory(app)

if(SUBSTEP_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
