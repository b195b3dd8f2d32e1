# Makes the target PkgConfig::stb. Debian and Ubuntu compile stb into a library; Fedora and Arch ship only its headers.

pkg_check_modules(stb QUIET IMPORTED_TARGET stb)
if(stb_FOUND)
  set(stb_requirement ", stb") # This and the next are for the installed package.
else()
  set(stb_link_flags " -lsubstep_stb")
  find_path(SUBSTEP_STB_INCLUDE_DIR stb_image_write.h PATH_SUFFIXES stb REQUIRED)
  set(stb_sources "")
  foreach(part image image_write)
    string(TOUPPER STB_${part}_IMPLEMENTATION macro)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/stb/${part}.c CONTENT "#define ${macro}\n#include <stb_${part}.h>\n")
    list(APPEND stb_sources ${PROJECT_BINARY_DIR}/stb/${part}.c)
  endforeach()
  add_library(substep_stb STATIC ${stb_sources})
  set_target_properties(substep_stb PROPERTIES UNITY_BUILD OFF)
  target_include_directories(substep_stb SYSTEM PUBLIC $<BUILD_INTERFACE:${SUBSTEP_STB_INCLUDE_DIR}>)
  add_library(PkgConfig::stb ALIAS substep_stb)
endif()
