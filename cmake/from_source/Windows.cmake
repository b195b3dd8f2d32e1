# GLFW, and two import libraries for OpenCL.dll, which comes with a GPU's driver.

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

# The second loads OpenCL.dll at the first call, so that a program can start without it and say what is missing.
add_custom_command(OUTPUT libOpenCL.a libOpenCL-delayed.a DEPENDS ${PROJECT_BINARY_DIR}/OpenCL.def
                   COMMAND ${CMAKE_DLLTOOL} --input-def OpenCL.def --output-lib libOpenCL.a
                   COMMAND ${CMAKE_DLLTOOL} --input-def OpenCL.def --output-delaylib libOpenCL-delayed.a)
add_custom_target(opencl ALL DEPENDS libOpenCL.a libOpenCL-delayed.a)
install(FILES ${PROJECT_BINARY_DIR}/libOpenCL.a ${PROJECT_BINARY_DIR}/libOpenCL-delayed.a TYPE LIB)
