# Builds Substep's dependencies as static libraries, for a toolchain that Debian has no packages for: MinGW, or libc++.
# scripts/build-dependencies runs it. SOURCES is a folder of Debian's unpacked source packages. Libraries that are only
# headers are copied from this system.
cmake_minimum_required(VERSION 3.22)
project(SubstepDependencies LANGUAGES C CXX)
option(WITH_TESTS "Build GoogleTest too" OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW) # So that the variables below set the libraries' options.
add_compile_options(-w)

function(find_source result package)
  file(GLOB folder LIST_DIRECTORIES true ${SOURCES}/${package}-*/debian)
  cmake_path(GET folder PARENT_PATH folder)
  set(${result} ${folder} PARENT_SCOPE)
endfunction()

# Lets find_package(PACKAGE) find TARGET, as PACKAGE::TARGET.
function(install_package package target)
  install(TARGETS ${target} EXPORT ${package}Config INCLUDES DESTINATION include)
  install(EXPORT ${package}Config NAMESPACE ${package}:: DESTINATION lib/cmake/${package})
endfunction()

# The compiler must not be given /usr/include, where this system's C library is.
foreach(folder CL CLI fast_float glm nlohmann stb toml++ vulkan vk_video)
  install(DIRECTORY /usr/include/${folder} TYPE INCLUDE OPTIONAL)
endforeach()
install(FILES /usr/include/xxhash.h TYPE INCLUDE)
foreach(package CLI11 glm nlohmann_json tomlplusplus)
  add_library(${package} INTERFACE)
  install_package(${package} ${package})
endforeach()

find_source(fmt fmtlib)
set(FMT_INSTALL ON)
add_subdirectory(${fmt} fmt)

# It is compiled with Substep, as its makers intend.
find_source(imgui imgui)
install(DIRECTORY ${imgui}/ DESTINATION include/imgui FILES_MATCHING PATTERN *.h PATTERN *.cpp PATTERN examples EXCLUDE)

include(Assimp.cmake)
include(Exif.cmake)
include(Icu.cmake)
# These ask that their licence go with any copy of a program that has them inside.
foreach(package assimp fmtlib glfw3 icu imgui libexif)
  find_source(folder ${package})
  install(FILES ${folder}/debian/copyright DESTINATION share/licences RENAME ${package}.txt)
endforeach()
foreach(package fonts-inter libcli11-dev libfast-float-dev libglm-dev libjs-dygraphs libstb-dev libtomlplusplus-dev
                libutfcpp-dev libxxhash-dev mingw-w64-common nlohmann-json3-dev opencl-clhpp-headers)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION share/licences RENAME ${package}.txt OPTIONAL)
endforeach()

if(WITH_TESTS)
  add_subdirectory(/usr/src/googletest googletest)
endif()
if(WIN32)
  include(Windows.cmake)
endif()
