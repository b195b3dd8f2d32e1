# GLFW's headers are the same on every system.
file(COPY /usr/include/GLFW DESTINATION ${CMAKE_BINARY_DIR}/glfw)
add_library(glfw INTERFACE IMPORTED)
target_include_directories(glfw INTERFACE ${CMAKE_BINARY_DIR}/glfw)
