cmake_minimum_required(VERSION 3.22)
project(SubstepExamples LANGUAGES CXX)

if(NOT TARGET Substep::engine)
  find_package(Substep REQUIRED COMPONENTS sim gl imgui)
  add_subdirectory(direct3d)
  add_subdirectory(problems)
endif()

add_executable(spring_solver spring_solver.cpp)
target_link_libraries(spring_solver PRIVATE Substep::sim)

# These examples use CL/opencl.hpp for brevity. Substep itself takes plain C handles.
foreach(name paced_loop recorded_loop heat_grid)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE Substep::engine)
  target_compile_definitions(${name} PRIVATE CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120
                                             CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_TARGET_OPENCL_VERSION=120
                                             CL_HPP_CL_1_2_DEFAULT_BUILD) # Or it asks for OpenCL C 2.0.
endforeach()

# heat_grid has a window of its own. It builds ImGui's back ends itself, unless the library has them.
find_package(glfw3 REQUIRED)
find_package(OpenGL REQUIRED)
target_link_libraries(heat_grid PRIVATE Substep::gl Substep::imgui glfw OpenGL::GL)
set_target_properties(spring_solver paced_loop recorded_loop heat_grid PROPERTIES UNITY_BUILD OFF)
if(NOT SUBSTEP_IMGUI_HAS_BACKENDS)
  find_path(SUBSTEP_IMGUI_BACKENDS imgui_impl_glfw.cpp REQUIRED PATHS /usr/share/doc/libimgui-dev/examples/backends)
  find_path(IMGUI_BACKEND_HEADERS imgui_impl_glfw.h REQUIRED HINTS ${SUBSTEP_IMGUI_BACKENDS} PATH_SUFFIXES imgui/backends)
  add_library(imgui_backends STATIC ${SUBSTEP_IMGUI_BACKENDS}/imgui_impl_glfw.cpp
                                    ${SUBSTEP_IMGUI_BACKENDS}/imgui_impl_opengl3.cpp)
  target_include_directories(imgui_backends SYSTEM PUBLIC ${IMGUI_BACKEND_HEADERS})
  target_link_libraries(imgui_backends PUBLIC Substep::imgui glfw ${CMAKE_DL_LIBS})
  if(glfw3_VERSION VERSION_LESS 3.4 AND NOT WIN32)
    target_compile_definitions(imgui_backends PRIVATE GLFW_INCLUDE_NONE)
    target_compile_options(imgui_backends PRIVATE -include ${CMAKE_CURRENT_SOURCE_DIR}/no_standard_cursors.hpp)
  endif()
  set_target_properties(imgui_backends PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(heat_grid PRIVATE imgui_backends)
endif()
