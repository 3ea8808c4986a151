# Defines Mateline::mateline, the shared library, and Mateline::static.

get_filename_component(_mateline_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET Mateline::mateline)
  add_library(Mateline::mateline SHARED IMPORTED)
  set_target_properties(Mateline::mateline PROPERTIES
    IMPORTED_LOCATION "${_mateline_prefix}/lib/libmateline.so.1"
    IMPORTED_SONAME "libmateline.so.1"
    INTERFACE_INCLUDE_DIRECTORIES "${_mateline_prefix}/include")

  add_library(Mateline::static STATIC IMPORTED)
  set_target_properties(Mateline::static PROPERTIES
    IMPORTED_LOCATION "${_mateline_prefix}/lib/libmateline.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_mateline_prefix}/include"
    INTERFACE_LINK_LIBRARIES "stdc++;m;dl;pthread"
    # A plugin that holds the library needs what the shared library has: to stay loaded, and to export none of it.
    INTERFACE_LINK_OPTIONS "LINKER:-z,nodelete;LINKER:--exclude-libs,libmateline.a")
endif()

unset(_mateline_prefix)
