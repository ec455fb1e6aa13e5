# The client library and its CMake package: find_package(idgen), idgen::client.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
find_package(PostgreSQL REQUIRED)
find_package(Threads REQUIRED)

set(public_headers clients/cpp/src/client.hpp src/core/id.hpp src/core/result.hpp)
list(TRANSFORM public_headers PREPEND ${PROJECT_SOURCE_DIR}/)

# Lets code in this tree write <idgen/client.hpp>, as users of the installed library do.
foreach(header IN LISTS public_headers)
  cmake_path(GET header FILENAME name)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/idgen/${name}
       CONTENT "#include \"@header@\"\n" @ONLY)
endforeach()

set(greeting_file ${PROJECT_SOURCE_DIR}/clients/greeting.sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${greeting_file})
file(READ ${greeting_file} greeting)
file(CONFIGURE OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/greeting.inc
     CONTENT "R\"sql(@greeting@)sql\"\n" @ONLY)

# Of the core it takes the id alone, which spares its users OpenSSL.
file(GLOB client_sources CONFIGURE_DEPENDS src/*.cpp)
add_library(idgen_client STATIC ${client_sources} ${PROJECT_SOURCE_DIR}/src/core/id.cpp)
add_library(idgen::client ALIAS idgen_client)
set_target_properties(idgen_client PROPERTIES
  EXPORT_NAME client ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_features(idgen_client PUBLIC cxx_std_20)
target_include_directories(idgen_client
  PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/src ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(idgen_client PRIVATE PostgreSQL::PostgreSQL Threads::Threads)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/idgen)
set(version_file ${PROJECT_BINARY_DIR}/idgen-config-version.cmake)
write_basic_package_version_file(${version_file} COMPATIBILITY SameMajorVersion)

install(TARGETS idgen_client EXPORT idgen-targets ARCHIVE COMPONENT client
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${public_headers} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/idgen COMPONENT client)
install(EXPORT idgen-targets NAMESPACE idgen:: DESTINATION ${package_dir} COMPONENT client)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/idgen-config.cmake ${version_file}
        DESTINATION ${package_dir} COMPONENT client)

if(IDGEN_BUILD_TESTS)
  add_subdirectory(test)
endif()
