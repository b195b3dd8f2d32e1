# Compiles for Apple's chips with zig, which has Apple's C library and libc++ and none of its frameworks. Nothing can be
# linked, so the libraries that are named here only stand in.

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER zig cc -target aarch64-macos)
set(CMAKE_CXX_COMPILER zig c++ -target aarch64-macos)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_INSTALL_NAME_TOOL true)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_CURRENT_LIST_DIR}) # It has no packages, and so hides this system's.

foreach(variable OpenCL_INCLUDE_DIR OPENGL_INCLUDE_DIR OPENGL_GLU_INCLUDE_DIR glfw3_DIR)
  set(${variable} ${CMAKE_CURRENT_LIST_DIR} CACHE PATH "")
endforeach()
foreach(variable OpenCL_LIBRARY OPENGL_gl_LIBRARY OPENGL_glu_LIBRARY)
  set(${variable} ${CMAKE_CURRENT_LIST_FILE} CACHE FILEPATH "")
endforeach()

# With these, the iterators of arrays and string views are not pointers, as they are not in MSVC's library.
set(CMAKE_CXX_FLAGS_INIT "-D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_ARRAY -D_LIBCPP_ABI_USE_WRAP_ITER_IN_STD_STRING_VIEW")
