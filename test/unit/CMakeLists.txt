include(GoogleTest)

file(GLOB unit_sources CONFIGURE_DEPENDS *.cpp)
add_executable(idgen_unit_tests ${unit_sources})
target_link_libraries(idgen_unit_tests PRIVATE idgen_core GTest::gtest_main)
gtest_discover_tests(idgen_unit_tests DISCOVERY_MODE PRE_TEST)
