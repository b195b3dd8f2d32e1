# Makes the target substep_wayland, which defines SUBSTEP_WAYLAND, if Wayland's development files are there.

pkg_check_modules(wayland_client QUIET IMPORTED_TARGET wayland-client)
pkg_get_variable(wayland_protocols wayland-protocols pkgdatadir)
find_program(SUBSTEP_WAYLAND_SCANNER wayland-scanner)
if(NOT wayland_client_FOUND OR NOT wayland_protocols OR NOT SUBSTEP_WAYLAND_SCANNER)
  message(WARNING "wayland-client, wayland-protocols or wayland-scanner was not found. On Wayland, this build will not "
                  "know its monitor or that its window is hidden. -DSUBSTEP_WAYLAND=OFF accepts that.")
  return()
endif()

set(protocol ${wayland_protocols}/stable/presentation-time/presentation-time.xml)
set(generated ${PROJECT_BINARY_DIR}/wayland/presentation-time)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/wayland)
add_custom_command(
  OUTPUT ${generated}.h ${generated}.c
  COMMAND ${SUBSTEP_WAYLAND_SCANNER} client-header ${protocol} ${generated}.h
  COMMAND ${SUBSTEP_WAYLAND_SCANNER} private-code ${protocol} ${generated}.c
  DEPENDS ${protocol}
  COMMENT "Generating Wayland's presentation protocol"
  VERBATIM)
add_library(substep_wayland STATIC ${generated}.c ${generated}.h)
target_include_directories(substep_wayland SYSTEM PUBLIC ${PROJECT_BINARY_DIR}/wayland)
target_compile_definitions(substep_wayland PUBLIC SUBSTEP_WAYLAND)
target_link_libraries(substep_wayland PUBLIC PkgConfig::wayland_client ${CMAKE_DL_LIBS})
