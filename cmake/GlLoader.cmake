# Makes the target substep_glad: OpenGL's loader, generated from the specification that glad ships. It fills one table
# of functions for each context, and is included as <glad/gl.h>.

find_program(SUBSTEP_GLAD glad REQUIRED)
set(glad_dir ${PROJECT_BINARY_DIR}/glad)
set(gl_version 4.3)
set(gl_extensions GL_ARB_buffer_storage,GL_EXT_memory_object,GL_EXT_memory_object_fd,GL_EXT_memory_object_win32)
set(glad_sources ${glad_dir}/src/gl.c)

execute_process(COMMAND ${SUBSTEP_GLAD} --help OUTPUT_VARIABLE glad_help ERROR_QUIET COMMAND_ERROR_IS_FATAL ANY)
if(glad_help MATCHES "--generator") # Only glad 1, which Ubuntu 22.04 has, takes that option.
  list(APPEND glad_sources ${glad_dir}/src/glad.c)
  set(script ${CMAKE_CURRENT_LIST_DIR}/WriteGladTable.cmake)
  set(glad_commands
      COMMAND ${SUBSTEP_GLAD} --quiet --reproducible --api gl=${gl_version} --profile core --out-path ${glad_dir}
              --extensions ${gl_extensions} --generator c --no-loader
      COMMAND ${CMAKE_COMMAND} -Dfolder=${glad_dir} -P ${script}
      DEPENDS ${script})
else()
  set(glad_commands
      COMMAND ${SUBSTEP_GLAD} --quiet --reproducible --api gl:core=${gl_version} --out-path ${glad_dir}
              --extensions ${gl_extensions} c --mx)
endif()
add_custom_command(OUTPUT ${glad_sources} ${glad_dir}/include/glad/gl.h ${glad_commands}
                   COMMENT "Generating the OpenGL loader" VERBATIM)
add_library(substep_glad STATIC ${glad_sources})
target_include_directories(substep_glad SYSTEM PUBLIC $<BUILD_INTERFACE:${glad_dir}/include>)
