# The toolchain file of scripts/windows: Debian's MinGW, with the POSIX threads that its std::thread needs.

set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_CROSSCOMPILING_EMULATOR wine)
set(ENV{PKG_CONFIG_LIBDIR} ${CMAKE_CURRENT_LIST_DIR}) # It has no packages, and so hides this system's.

# LLVM's linker and archiver take seconds where GNU's take minutes, on Windows objects with this many sections.
set(llvm /usr/lib/llvm-22/bin)
set(CMAKE_AR ${llvm}/llvm-ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${llvm}/llvm-ranlib CACHE FILEPATH "")
set(CMAKE_DLLTOOL ${llvm}/llvm-dlltool CACHE FILEPATH "")
# With -static, programs need no DLL of the compiler's beside them.
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "-static -fno-use-linker-plugin -B\"${CMAKE_CURRENT_LIST_DIR}/lld\"")
endforeach()
set(CMAKE_CXX_FLAGS_INIT -DU_STATIC_IMPLEMENTATION) # ICU's headers otherwise expect a DLL.
