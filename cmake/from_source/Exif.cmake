# libexif, without the translations of its messages. Its own build needs Autotools.

find_source(exif libexif)
file(GLOB sources ${exif}/libexif/*.c ${exif}/libexif/*/*.c)
add_library(exif STATIC ${sources})
set(generated ${PROJECT_BINARY_DIR}/exif)
file(CONFIGURE OUTPUT ${generated}/config.h CONTENT "#define GETTEXT_PACKAGE \"libexif\"\n")
file(CONFIGURE OUTPUT ${generated}/libexif/_stdint.h CONTENT "#include <stdint.h>\n")
file(CONFIGURE OUTPUT ${generated}/libexif.pc @ONLY CONTENT [[
Name: libexif
Description: Reads the tags of photographs
Version: 0.6
Libs: -L${pcfiledir}/.. -lexif
]])
target_include_directories(exif PRIVATE ${generated} ${exif})
install(TARGETS exif)
install(DIRECTORY ${exif}/libexif ${generated}/libexif TYPE INCLUDE FILES_MATCHING PATTERN *.h)
install(FILES ${generated}/libexif.pc DESTINATION lib/pkgconfig)
