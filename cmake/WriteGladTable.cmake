# Run at build time, after glad 1 has written into `folder`. That version loads OpenGL into globals. This adds glad 2's
# table for each context, under glad 2's names, as a copy of those globals.
cmake_minimum_required(VERSION 3.22)

file(STRINGS ${folder}/include/glad/glad.h globals REGEX "^GLAPI [A-Za-z0-9_]+ (glad_gl|GLAD_GL_)[A-Za-z0-9_]+;$")
set(members "")
set(copies "")
foreach(declaration IN LISTS globals)
  string(REGEX MATCH "^GLAPI ([^ ]+) ((glad_gl|GLAD_GL_)([^;]+))" parts "${declaration}")
  string(APPEND members "  ${CMAKE_MATCH_1} ${CMAKE_MATCH_4};\n")
  string(APPEND copies "  context->${CMAKE_MATCH_4} = ${CMAKE_MATCH_2};\n")
endforeach()

file(WRITE ${folder}/include/glad/gl.h "#pragma once
#include <glad/glad.h>
#ifdef __cplusplus
extern \"C\" {
#endif
typedef void (*GLADapiproc)(void);
typedef GLADapiproc (*GLADloadfunc)(const char* name);
typedef struct GladGLContext {
${members}} GladGLContext;
int gladLoadGLContext(GladGLContext* context, GLADloadfunc load);
#ifdef __cplusplus
}
#endif
")
file(WRITE ${folder}/src/gl.c "#include <glad/gl.h>
int gladLoadGLContext(GladGLContext* context, GLADloadfunc load) {
  if (!gladLoadGLLoader((GLADloadproc)load)) return 0;
${copies}  return 1;
}
")
