include(GNUInstallDirs)

# The library that `substep record` puts into another program. It brings its own C++ runtime, since the program may
# have an older one, and links nothing else, not even OpenCL.
file(GLOB sources CONFIGURE_DEPENDS inside/*.cpp)
add_library(substep_layer MODULE ${sources})
substep_warnings(substep_layer)
target_include_directories(substep_layer PRIVATE .. include ../include ../compute/include ${OpenCL_INCLUDE_DIRS})
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/inside/exports.map)
set_target_properties(substep_layer PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} LINK_DEPENDS ${exports})
# Its dlsym must end in a jump, which needs optimising. A sanitised library could not go into an ordinary program.
target_compile_options(substep_layer PRIVATE -O2 -fno-sanitize=all)
target_link_options(substep_layer PRIVATE -fno-sanitize=all -static-libstdc++ -static-libgcc -Wl,-Bsymbolic -Wl,-z,defs
                    -Wl,-z,nodelete -Wl,--gc-sections -Wl,--version-script=${exports})

# The side of `substep record`: it reads what the layer reports, and makes frame records of it.
file(GLOB sources CONFIGURE_DEPENDS outside/*.cpp)
substep_library(substep_recording ${sources})
target_include_directories(substep_recording PUBLIC include PRIVATE ..)
target_link_libraries(substep_recording PUBLIC substep_engine PRIVATE substep_telemetry substep_compute substep_base fmt::fmt)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR} OUTPUT_VARIABLE to_libraries)
target_compile_definitions(substep_recording
                           PRIVATE SUBSTEP_LAYER_FROM_PROGRAM="${to_libraries}/substep/$<TARGET_FILE_NAME:substep_layer>")
add_dependencies(substep_recording substep_layer)
