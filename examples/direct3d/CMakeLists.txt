if(NOT WIN32)
  return()
endif()
if(NOT TARGET Substep::d3d11)
  find_package(Substep REQUIRED COMPONENTS d3d11)
endif()

add_executable(d3d11_filter d3d11_filter.cpp)
target_link_libraries(d3d11_filter PRIVATE Substep::d3d11)
target_compile_definitions(d3d11_filter PRIVATE NOMINMAX _WIN32_WINNT=0x0A00 CL_HPP_ENABLE_EXCEPTIONS CL_HPP_TARGET_OPENCL_VERSION=120
                                                CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_TARGET_OPENCL_VERSION=120
                                                CL_HPP_CL_1_2_DEFAULT_BUILD)
set_target_properties(d3d11_filter PROPERTIES UNITY_BUILD OFF)
