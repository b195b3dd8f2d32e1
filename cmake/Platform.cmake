# What differs between systems is in files whose names end in _linux, _macos, _windows or _posix. The last are for both
# Linux and macOS.

if(WIN32)
  set(substep_other_systems "linux|macos|posix")
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)
elseif(APPLE)
  set(substep_other_systems "linux|windows")
  add_compile_definitions(CL_SILENCE_DEPRECATION)
else()
  set(substep_other_systems "macos|windows")
endif()

# Sets RESULT to this system's sources among those that match the patterns.
function(substep_sources result)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  list(FILTER sources EXCLUDE REGEX "_(${substep_other_systems})\\.cpp$")
  set(${result} ${sources} PARENT_SCOPE)
  # They are not joined with the others, so that the macros of windows.h reach no shared code.
  list(FILTER sources INCLUDE REGEX "_windows\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Gives a program Substep's manifest, by which its arguments and the names of its files are UTF-8.
function(substep_manifest target)
  if(NOT WIN32)
    return()
  endif()
  set(manifest ${PROJECT_SOURCE_DIR}/cmake/substep.manifest)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/substep.rc.in ${target}.rc @ONLY)
  target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${target}.rc)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${target}.rc PROPERTIES OBJECT_DEPENDS ${manifest})
  target_link_options(${target} PRIVATE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)
endfunction()

# Has a program load OpenCL.dll at its first call, so that it can start without a driver and say so.
function(substep_load_opencl_late target)
  if(MSVC)
    target_link_libraries(${target} PRIVATE delayimp)
    target_link_options(${target} PRIVATE /DELAYLOAD:OpenCL.dll)
  elseif(WIN32)
    include(CheckLinkerFlag)
    check_linker_flag(CXX LINKER:--delayload=OpenCL.dll SUBSTEP_LINKER_DELAYS) # LLVM's does, and GNU's does not.
    target_link_options(${target} PRIVATE $<$<BOOL:${SUBSTEP_LINKER_DELAYS}>:LINKER:--delayload=OpenCL.dll>)
  endif()
endfunction()
