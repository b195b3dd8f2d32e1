# substep_embed_fonts(TARGET) compiles two weights of Inter into TARGET, behind font_files.hpp. For each of REGULAR and
# SEMIBOLD, SUBSTEP_FONT_<WEIGHT> is then the file's name and SUBSTEP_FONT_<WEIGHT>_INDEX the face's place in it.
#
# Debian and Ubuntu ship a .otf for each weight, Fedora a .ttf, and Arch one collection of all the weights.

find_path(SUBSTEP_FONT_DIR NAMES Inter-SemiBold.otf Inter-SemiBold.ttf Inter.ttc REQUIRED
          DOC "The folder of the Inter font" PATHS /usr/share /usr/local/share $ENV{HOME}/.local/share $ENV{HOME}/Library
          PATH_SUFFIXES fonts/opentype/inter fonts/truetype/inter fonts/rsms-inter-fonts fonts/inter fonts/OTF fonts/TTF
                        fonts/truetype fonts Fonts)

function(substep_embed_fonts target)
  set(files "")
  foreach(weight Regular SemiBold)
    unset(file)
    find_file(file NAMES Inter-${weight}.otf Inter-${weight}.ttf Inter.ttc PATHS ${SUBSTEP_FONT_DIR}
              NO_DEFAULT_PATH NO_CACHE REQUIRED)
    set(index 0)
    if(file MATCHES "\\.ttc$")
      find_program(SUBSTEP_FC_SCAN fc-scan REQUIRED DOC "Fontconfig's fc-scan, to find a face in a collection")
      execute_process(COMMAND ${SUBSTEP_FC_SCAN} --format "<%{postscriptname} %{index}>" ${file} OUTPUT_VARIABLE faces)
      if(NOT faces MATCHES "<Inter-${weight} ([0-9]+)>")
        message(FATAL_ERROR "${file} has no face called Inter-${weight}. Set SUBSTEP_FONT_DIR to another copy of Inter.")
      endif()
      set(index ${CMAKE_MATCH_1})
    endif()
    cmake_path(GET file FILENAME name)
    string(TOUPPER SUBSTEP_FONT_${weight} macro)
    target_compile_definitions(${target} PRIVATE ${macro}="${name}" ${macro}_INDEX=${index})
    list(APPEND files ${file})
  endforeach()
  list(REMOVE_DUPLICATES files)
  substep_embed(${target} font_files ${files})
endfunction()
