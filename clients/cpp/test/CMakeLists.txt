# These need a server, so ctest leaves them to test/clients/test_client.py.
file(GLOB client_test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(idgen_client_tests ${client_test_sources} fixture.cpp)
# vectors_test.cpp reads it with nlohmann/json, which is only headers.
target_compile_definitions(idgen_client_tests PRIVATE
  IDGEN_VECTORS="${PROJECT_SOURCE_DIR}/docs/vectors.json")
target_link_libraries(idgen_client_tests PRIVATE
  idgen::client GTest::gtest_main PostgreSQL::PostgreSQL)

foreach(program draw bench)
  add_executable(idgen_client_${program} ${program}.cpp)
  target_link_libraries(idgen_client_${program} PRIVATE idgen::client)
endforeach()
