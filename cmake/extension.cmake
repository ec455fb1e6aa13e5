# The same extension as the Makefile builds, for the server that PG_CONFIG describes.
find_program(PG_CONFIG pg_config REQUIRED DOC "pg_config of the server to build for")

function(read_pg_config variable option)
  execute_process(COMMAND ${PG_CONFIG} ${option} OUTPUT_VARIABLE value
                  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${value}" PARENT_SCOPE)
endfunction()

read_pg_config(pg_includedir --includedir)
read_pg_config(pg_server_includedir --includedir-server)
read_pg_config(pg_pkglibdir --pkglibdir)
read_pg_config(pg_sharedir --sharedir)

set(pg_dir ${PROJECT_SOURCE_DIR}/src/pg)

file(GLOB_RECURSE extension_sources CONFIGURE_DEPENDS
     src/pg/*.cpp src/store/*.cpp src/inspect/*.cpp src/api/*.cpp)

function(add_server_module name)
  add_library(${name} MODULE ${ARGN})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_include_directories(${name} SYSTEM PRIVATE ${pg_server_includedir})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  # The server's inline functions and macros count on -fno-strict-aliasing and -fwrapv, and its
  # calling convention gives every function a parameter that not all of them need.
  target_compile_options(${name} PRIVATE
    -fno-exceptions -fno-rtti -fno-plt -fno-strict-aliasing -fwrapv -Wno-unused-parameter
    "SHELL:-idirafter \"${pg_includedir}\"" "SHELL:-idirafter \"${pg_dir}/fallback\"")
  target_link_options(${name} PRIVATE LINKER:--as-needed)
endfunction()

add_server_module(idgen ${extension_sources})
target_compile_definitions(idgen PRIVATE IDGEN_VERSION="${extension_version}")
target_link_libraries(idgen PRIVATE idgen_core)
# For a quick start of each connection: see the Makefile.
include(CheckLinkerFlag)
set(no_weak_symbols LINKER:-z,nodynamic-undefined-weak)
check_linker_flag(CXX "LINKER:--fatal-warnings;${no_weak_symbols}" IDGEN_DROPS_WEAK_SYMBOLS)
target_link_options(idgen PRIVATE -static-libgcc LINKER:-Bsymbolic
                    $<$<BOOL:${IDGEN_DROPS_WEAK_SYMBOLS}>:${no_weak_symbols}>)
if(IDGEN_BUILD_TESTS)
  add_server_module(idgen_bench_empty ${PROJECT_SOURCE_DIR}/test/bench/empty_id.cpp)
endif()

set(join_sql ${PROJECT_SOURCE_DIR}/scripts/join-sql)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS src/sql/released.txt)
file(GLOB_RECURSE sql_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/sql/*)
list(APPEND sql_sources ${join_sql} ${PROJECT_SOURCE_DIR}/idgen.control)
execute_process(COMMAND ${join_sql} --list OUTPUT_VARIABLE sql_scripts COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(sql_scripts UNIX_COMMAND "${sql_scripts}")
foreach(script IN LISTS sql_scripts)
  add_custom_command(OUTPUT ${script} COMMAND ${join_sql} ${script} > ${script}
                     DEPENDS ${sql_sources} VERBATIM)
endforeach()
list(TRANSFORM sql_scripts PREPEND ${PROJECT_BINARY_DIR}/)
add_custom_target(idgen_sql ALL DEPENDS ${sql_scripts})

install(TARGETS idgen LIBRARY DESTINATION ${pg_pkglibdir} COMPONENT extension)
# With the script of an earlier install, any database's owner could still create that version.
install(CODE "file(GLOB earlier \"\$ENV{DESTDIR}${pg_sharedir}/extension/idgen--*.sql\")
              foreach(script IN LISTS earlier)
                file(REMOVE \"\${script}\")
              endforeach()" COMPONENT extension)
install(FILES ${PROJECT_SOURCE_DIR}/idgen.control ${sql_scripts}
        DESTINATION ${pg_sharedir}/extension COMPONENT extension)
