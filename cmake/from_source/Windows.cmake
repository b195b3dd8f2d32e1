# GLFW, an import library for OpenCL.dll, which comes with a GPU's driver, and one mended header.

find_source(glfw glfw3)
foreach(part DOCS EXAMPLES TESTS)
  set(GLFW_BUILD_${part} OFF CACHE BOOL "" FORCE)
endforeach()
add_subdirectory(${glfw} glfw)

file(READ /usr/include/CL/cl.h core)
file(READ /usr/include/CL/cl_gl.h sharing)
string(REGEX MATCHALL "CL_API_CALL[ \n]+cl[A-Za-z0-9]+" functions "${core} ${sharing}")
list(TRANSFORM functions REPLACE "CL_API_CALL[ \n]+" "")
list(REMOVE_DUPLICATES functions)
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT OpenCL.def CONTENT "LIBRARY OpenCL.dll\nEXPORTS\n${functions}\n")

add_custom_command(OUTPUT libOpenCL.a COMMAND ${CMAKE_DLLTOOL} -m i386:x86-64 -d OpenCL.def -l libOpenCL.a
                   DEPENDS ${PROJECT_BINARY_DIR}/OpenCL.def)
add_custom_target(opencl ALL DEPENDS libOpenCL.a)
install(FILES ${PROJECT_BINARY_DIR}/libOpenCL.a ${PROJECT_BINARY_DIR}/OpenCL.def TYPE LIB)

# GCC 12.2's std::filesystem::path gives its text as UTF-8, but takes it as Latin-1 (GCC's bug 95048, mended in 12.3).
# A copy of that header with the right converter goes where the compiler looks first.
find_file(path_header bits/fs_path.h PATHS ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES} NO_DEFAULT_PATH REQUIRED)
file(READ ${path_header} header)
string(REPLACE "_UCvt : std::codecvt<wchar_t, char, std::mbstate_t>" "_UCvt : std::codecvt_utf8_utf16<wchar_t>" header
               "${header}")
file(WRITE ${PROJECT_BINARY_DIR}/fs_path.h.new "${header}")
configure_file(${PROJECT_BINARY_DIR}/fs_path.h.new fs_path.h COPYONLY) # Which keeps its time if nothing has changed.
install(FILES ${PROJECT_BINARY_DIR}/fs_path.h DESTINATION include/bits)
