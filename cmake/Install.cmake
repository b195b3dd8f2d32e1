include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Substep)

foreach(part base compute engine gl gl_objects glad sim text_file)
  set_target_properties(substep_${part} PROPERTIES EXPORT_NAME ${part})
endforeach()
set_target_properties(substep PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON) # For libraries from outside the system.
install(TARGETS substep)
if(TARGET substep_layer)
  install(TARGETS substep_layer DESTINATION ${CMAKE_INSTALL_LIBDIR}/substep)
endif()
install(TARGETS substep_base substep_compute substep_engine EXPORT SubstepEngine
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS substep_gl substep_gl_objects substep_glad EXPORT SubstepGl)
install(TARGETS substep_sim substep_text_file EXPORT SubstepSim)
if(TARGET substep_stb)
  install(TARGETS substep_stb EXPORT SubstepSim)
endif()
install(EXPORT SubstepEngine NAMESPACE Substep:: DESTINATION ${package_dir})
install(EXPORT SubstepGl NAMESPACE Substep:: DESTINATION ${package_dir})
install(EXPORT SubstepSim NAMESPACE Substep:: DESTINATION ${package_dir})
if(WIN32)
  set_target_properties(substep_d3d11 PROPERTIES EXPORT_NAME d3d11)
  install(TARGETS substep_d3d11 EXPORT SubstepD3d11)
  install(EXPORT SubstepD3d11 NAMESPACE Substep:: DESTINATION ${package_dir})
endif()
install(DIRECTORY engine/include/substep sim/include/substep TYPE INCLUDE)

# The panels' sources, and the private headers that they read.
install(DIRECTORY engine/panels DESTINATION ${package_dir}/sources)
install(FILES engine/base/include/base/statistics.hpp engine/base/include/base/text.hpp
        DESTINATION ${package_dir}/sources/base/include/base)
install(FILES engine/telemetry/include/telemetry/command_totals.hpp
        DESTINATION ${package_dir}/sources/telemetry/include/telemetry)

configure_package_config_file(cmake/SubstepConfig.cmake.in SubstepConfig.cmake INSTALL_DESTINATION ${package_dir})
write_basic_package_version_file(SubstepConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/SubstepConfig.cmake ${PROJECT_BINARY_DIR}/SubstepConfigVersion.cmake
              cmake/Panels.cmake DESTINATION ${package_dir})
cmake_path(RELATIVE_PATH CMAKE_INSTALL_PREFIX BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
           OUTPUT_VARIABLE pc_to_prefix)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_PREFIX}
           OUTPUT_VARIABLE pc_includedir)
foreach(file substep.pc substep-sim.pc)
  configure_file(cmake/${file}.in ${file} @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()
install(FILES README.md LICENSE DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/substep)
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/substep)
