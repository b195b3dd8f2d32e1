# substep_embed(TARGET NAME FILES...) compiles FILES into TARGET, behind NAME.hpp.
# A file in the project is named by its path from the root, and any other by its file name.
function(substep_embed target name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.hpp.in ${folder}/${name}.hpp @ONLY)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
  set(template ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.cpp.in)
  add_custom_command(
    OUTPUT ${folder}/${name}.cpp
    COMMAND ${CMAKE_COMMAND} -Dname=${name} -Droot=${PROJECT_SOURCE_DIR} "-Dfiles=${ARGN}" -Dtemplate=${template}
            -Doutput=${folder}/${name}.cpp -P ${script}
    DEPENDS ${ARGN} ${script} ${template}
    COMMENT "Embedding ${name}"
    VERBATIM)
  set_source_files_properties(${folder}/${name}.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-Wno-overlength-strings>)
  target_sources(${target} PRIVATE ${folder}/${name}.cpp)
  target_include_directories(${target} PRIVATE ${folder})
endfunction()
