# ICU's converters between the Unicode encodings, which need none of its 30 MB of data. Its own build makes that data
# with tools that must first be built for this system.

find_source(icu icu)
set(common ${icu}/source/common)
# The converters, and what they call. The rest of the library would take three times as long to compile.
file(GLOB sources ${common}/ucnv*.cpp ${common}/udata*.cpp ${common}/uloc*.cpp)
foreach(name appendable bytesinkutil bytestream bytestrie charstr cmemory cstring edits localebuilder locid loclikely
             locmap patternprops propname putil resource stringpiece uarrsort ucln_cmn ucmndata uenum uhash uinvchar
             umapfile umath umutex unistr uobject uresbund uresdata uscript_props ustr_cnv ustrenum ustrfmt ustring
             ustrtrns utf_impl util utrace uvector wintz)
  list(APPEND sources ${common}/${name}.cpp)
endforeach()
add_library(icuuc STATIC ${sources} ${icu}/source/stubdata/stubdata.cpp)
target_include_directories(icuuc PRIVATE ${common})
target_compile_definitions(icuuc PRIVATE U_COMMON_IMPLEMENTATION U_STATIC_IMPLEMENTATION UCONFIG_NO_LEGACY_CONVERSION
                                         UCONFIG_NO_FILE_IO UCONFIG_NO_NORMALIZATION UCONFIG_NO_SERVICE U_ENABLE_DYLOAD=0)
install(TARGETS icuuc)
install(DIRECTORY ${common}/unicode TYPE INCLUDE)
