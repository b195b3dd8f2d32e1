# The five problems and a healthy loop, as plain OpenCL programs to try `substep record` on.
find_package(OpenCL REQUIRED)
foreach(name backlog start_lag tiny_copy flush readback healthy)
  add_executable(problem_${name} ${name}.cpp)
  target_compile_features(problem_${name} PRIVATE cxx_std_17)
  target_link_libraries(problem_${name} PRIVATE OpenCL::OpenCL)
  set_target_properties(problem_${name} PROPERTIES UNITY_BUILD OFF OUTPUT_NAME ${name}
                                                   RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/problems)
endforeach()
