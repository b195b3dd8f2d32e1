# Assimp's readers of STL and OBJ. Its own build needs libraries that only its other formats use.

find_source(assimp assimp)
file(GLOB sources ${assimp}/code/AssetLib/Obj/ObjFile*.cpp ${assimp}/code/AssetLib/STL/STLLoader.cpp
     ${assimp}/code/Material/*.cpp)
foreach(name AssertHandler BaseImporter BaseProcess DefaultIOStream DefaultIOSystem DefaultLogger Exceptional Importer
             ImporterRegistry IOSystem material PostStepRegistry scene ScenePreprocessor SpatialSort Version)
  list(APPEND sources ${assimp}/code/Common/${name}.cpp)
endforeach()
foreach(name ArmaturePopulate ProcessHelper TriangulateProcess ValidateDataStructure)
  list(APPEND sources ${assimp}/code/PostProcessing/${name}.cpp)
endforeach()
add_library(assimp STATIC ${sources})

# Every other reader and step is switched off, by the macro that its registry asks about. That for armatures would
# change the structs in the headers.
file(READ ${assimp}/code/Common/ImporterRegistry.cpp readers)
file(READ ${assimp}/code/Common/PostStepRegistry.cpp steps)
string(REGEX MATCHALL "ASSIMP_BUILD_NO_[A-Z0-9a-z_]+" switches "${readers} ${steps}")
list(FILTER switches EXCLUDE REGEX "_((OBJ|STL)_IMPORTER|(ARMATUREPOPULATE|TRIANGULATE|VALIDATEDS)_PROCESS)$")
target_compile_definitions(assimp PRIVATE ${switches} ASSIMP_BUILD_NO_EXPORT)

string(REGEX MATCH "assimp-([0-9]+)\\.([0-9]+)\\.([0-9]+)" version ${assimp})
set(ASSIMP_VERSION_MAJOR ${CMAKE_MATCH_1})
set(ASSIMP_VERSION_MINOR ${CMAKE_MATCH_2})
set(ASSIMP_VERSION_PATCH ${CMAKE_MATCH_3})
set(ASSIMP_PACKAGE_VERSION 0)
set(GIT_COMMIT_HASH 0)
set(generated ${PROJECT_BINARY_DIR}/assimp)
configure_file(${assimp}/include/assimp/config.h.in ${generated}/assimp/config.h)
configure_file(${assimp}/revision.h.in ${generated}/revision.h)
file(COPY /usr/include/utf8cpp/ DESTINATION ${generated})
target_include_directories(assimp PRIVATE ${generated} ${assimp}/include ${assimp}/code ${assimp})
install(DIRECTORY ${assimp}/include/assimp ${generated}/assimp TYPE INCLUDE)
install_package(assimp assimp)
