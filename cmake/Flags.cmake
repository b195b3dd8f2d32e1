if(SUBSTEP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang) # The tests' libraries are also loaded by programs that are not sanitised.
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-runtime-dir OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
    add_link_options(-shared-libsan LINKER:-rpath,${runtime})
  endif()
endif()
if(SUBSTEP_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread)
  add_link_options(-fsanitize=thread)
endif()

if(MSVC)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:/utf-8;/permissive-;/Zc:preprocessor;/Zc:__cplusplus;/bigobj>")
elseif(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>) # Joined sources have more sections than COFF's usual limit.
endif()

# For the project's own code, and not for generated or third-party sources.
function(substep_warnings target)
  if(MSVC)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:/W4;$<$<BOOL:${SUBSTEP_WARNINGS_AS_ERRORS}>:/WX>>")
    return()
  endif()
  target_compile_options(
    ${target}
    PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wdouble-promotion -Wold-style-cast
            -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wformat=2
            -Wno-missing-field-initializers # Designated initialisers leave fields at their defaults on purpose.
            $<$<BOOL:${SUBSTEP_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

function(substep_library target)
  add_library(${target} STATIC ${ARGN})
  substep_warnings(${target})
endfunction()
