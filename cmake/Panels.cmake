# Sets SUBSTEP_IMGUI_TARGET, unless the caller has. conda-forge and vcpkg build the back ends into the library, and then
# SUBSTEP_IMGUI_HAS_BACKENDS is set too. Debian's is found through pkg-config. Where the system has no package,
# SUBSTEP_IMGUI_INCLUDE_DIR can name a copy of Dear ImGui's sources.
macro(substep_find_imgui)
  if(NOT SUBSTEP_IMGUI_TARGET)
    find_path(SUBSTEP_IMGUI_INCLUDE_DIR imgui.h PATH_SUFFIXES imgui)
    if(NOT SUBSTEP_IMGUI_INCLUDE_DIR)
      message(FATAL_ERROR "Dear ImGui was not found. Install it (Debian: libimgui-dev), or set "
                          "SUBSTEP_IMGUI_INCLUDE_DIR to a copy of its sources.")
    elseif(EXISTS ${SUBSTEP_IMGUI_INCLUDE_DIR}/imgui.cpp)
      file(GLOB substep_imgui_sources ${SUBSTEP_IMGUI_INCLUDE_DIR}/imgui*.cpp)
      add_library(substep_dear_imgui STATIC ${substep_imgui_sources})
      set_target_properties(substep_dear_imgui PROPERTIES UNITY_BUILD OFF)
      target_include_directories(substep_dear_imgui SYSTEM PUBLIC ${SUBSTEP_IMGUI_INCLUDE_DIR})
      set(SUBSTEP_IMGUI_TARGET substep_dear_imgui)
    elseif(EXISTS ${SUBSTEP_IMGUI_INCLUDE_DIR}/imgui_impl_glfw.h)
      find_library(SUBSTEP_IMGUI_LIBRARY imgui HINTS ${SUBSTEP_IMGUI_INCLUDE_DIR}/../lib REQUIRED)
      add_library(substep_dear_imgui UNKNOWN IMPORTED GLOBAL)
      set_target_properties(substep_dear_imgui PROPERTIES IMPORTED_LOCATION ${SUBSTEP_IMGUI_LIBRARY}
                                                          INTERFACE_INCLUDE_DIRECTORIES ${SUBSTEP_IMGUI_INCLUDE_DIR})
      set(SUBSTEP_IMGUI_TARGET substep_dear_imgui)
      set(SUBSTEP_IMGUI_HAS_BACKENDS ON)
    else()
      find_package(PkgConfig REQUIRED)
      pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
      set(SUBSTEP_IMGUI_TARGET PkgConfig::imgui)
    endif()
  endif()
endmacro()

# Substep::imgui is always built from source, since Dear ImGui has no stable binary interface.
function(substep_add_panels folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/panels/*.cpp)
  add_library(substep_imgui STATIC ${sources})
  add_library(Substep::imgui ALIAS substep_imgui)
  target_include_directories(substep_imgui PRIVATE ${folder} ${folder}/panels/include ${folder}/base/include
                                                   ${folder}/telemetry/include)
  target_link_libraries(substep_imgui PUBLIC Substep::engine ${SUBSTEP_IMGUI_TARGET} PRIVATE fmt::fmt)
endfunction()
