include(GNUInstallDirs)

# Apple's OpenCL has no layers. There the program takes only the options of `record` from these headers.
if(APPLE)
  add_library(substep_recording INTERFACE)
  target_include_directories(substep_recording INTERFACE include)
  return()
endif()

# The library that `substep record` puts into another program. It brings its own C++ runtime, since the program may
# have an older one, and links nothing else, not even OpenCL.
substep_sources(sources inside/*.cpp ../base/clock_*.cpp)
add_library(substep_layer MODULE ${sources})
substep_warnings(substep_layer)
target_include_directories(substep_layer PRIVATE .. include ../include ../base/include ../compute/include)
target_include_directories(substep_layer SYSTEM PRIVATE ${OpenCL_INCLUDE_DIRS})
set_target_properties(substep_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(WIN32)
  target_sources(substep_layer PRIVATE inside/exports.def)
  set_target_properties(substep_layer PROPERTIES PREFIX "" MSVC_RUNTIME_LIBRARY MultiThreaded$<$<CONFIG:Debug>:Debug>)
else()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/inside/exports.map)
  set_target_properties(substep_layer PROPERTIES LINK_DEPENDS ${exports})
  # Its dlsym must end in a jump, which needs optimising. A sanitised library could not go into an ordinary program.
  target_compile_options(substep_layer PRIVATE -O2 -fno-sanitize=all)
  target_link_options(substep_layer PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc -Wl,-Bsymbolic
                      -Wl,-z,defs -Wl,-z,nodelete -Wl,--gc-sections -Wl,--version-script=${exports})
endif()

# The side of `substep record`: it reads what the layer reports, and makes frame records of it.
substep_sources(sources outside/*.cpp)
substep_library(substep_recording ${sources})
target_include_directories(substep_recording PUBLIC include PRIVATE ..)
target_link_libraries(substep_recording PUBLIC substep_engine PRIVATE substep_telemetry substep_compute substep_base fmt::fmt)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_libraries)
target_compile_definitions(substep_recording
                           PRIVATE SUBSTEP_LAYER_FROM_PROGRAM="${to_libraries}/substep/$<TARGET_FILE_NAME:substep_layer>")
add_dependencies(substep_recording substep_layer)
