# substep_embed_report_page(TARGET) compiles the HTML report's files and dygraphs into TARGET, behind report_files.hpp.
# report_scripts.hpp then lists the hashes of the scripts, which are all that the page's Content-Security-Policy lets run.

find_path(SUBSTEP_DYGRAPHS_DIR dygraph.min.js DOC "The folder of dygraphs' dygraph.min.js"
          PATHS /usr/share /usr/local/share /usr/lib /usr/local/lib /opt/homebrew/lib
          PATH_SUFFIXES javascript/dygraphs share/javascript/dygraphs node_modules/dygraphs/dist)
if(NOT SUBSTEP_DYGRAPHS_DIR)
  message(FATAL_ERROR "dygraphs was not found. Run scripts/setup, or install libjs-dygraphs, or set "
                      "SUBSTEP_DYGRAPHS_DIR to the folder of its dygraph.min.js.")
endif()

# Browsers want the hash in base64, and CMake gives it in hex. Three hex digits make two of base64.
function(substep_script_hash file result)
  file(SHA256 ${file} hex)
  set(digits "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  set(text "")
  foreach(at RANGE 0 63 3)
    string(SUBSTRING "${hex}00" ${at} 3 bits)
    foreach(shift 6 0)
      math(EXPR value "(0x${bits} >> ${shift}) & 63")
      string(SUBSTRING ${digits} ${value} 1 digit)
      string(APPEND text ${digit})
    endforeach()
  endforeach()
  string(SUBSTRING ${text} 0 43 text)
  set(${result} "'sha256-${text}='" PARENT_SCOPE)
endfunction()

function(substep_embed_report_page target)
  set(assets ${PROJECT_SOURCE_DIR}/assets/report)
  set(library ${SUBSTEP_DYGRAPHS_DIR}/dygraph.min.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${library} ${assets}/plots.js)
  substep_script_hash(${library} library_hash)
  substep_script_hash(${assets}/plots.js plots_hash)
  file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded/report_scripts.hpp @ONLY CONTENT [[
#pragma once

#include <string_view>

namespace substep::report_files {
inline constexpr std::string_view script_hashes = "@library_hash@ @plots_hash@";
}
]])
  substep_embed(${target} report_files ${assets}/page.html ${assets}/plots.js ${library})
endfunction()
