# Substep::imgui is always built from source, since Dear ImGui has no stable binary interface. It is built against the
# target that SUBSTEP_IMGUI_TARGET names, or else against the ImGui that pkg-config finds.
function(substep_add_panels folder)
  if(NOT SUBSTEP_IMGUI_TARGET)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
    set(SUBSTEP_IMGUI_TARGET PkgConfig::imgui)
  endif()
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/panels/*.cpp)
  add_library(substep_imgui STATIC ${sources})
  add_library(Substep::imgui ALIAS substep_imgui)
  target_include_directories(substep_imgui PRIVATE ${folder})
  target_link_libraries(substep_imgui PUBLIC Substep::engine ${SUBSTEP_IMGUI_TARGET} PRIVATE fmt::fmt)
endfunction()
