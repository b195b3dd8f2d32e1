file(GLOB sources CONFIGURE_DEPENDS *.cpp)
substep_library(substep_validation ${sources})
target_include_directories(substep_validation PUBLIC .)
target_link_libraries(substep_validation PUBLIC substep_sim_internals)
