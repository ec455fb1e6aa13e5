if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "IDGEN_BUILD_FUZZERS needs Clang: set CMAKE_CXX_COMPILER=clang++")
endif()

add_compile_options(-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
# Bounds checks for the arrays inside objects, which ASan cannot see.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# The core is built again, with coverage.
file(GLOB core_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/core/*.cpp)
add_library(idgen_fuzzed_core STATIC ${core_sources})
target_include_directories(idgen_fuzzed_core PUBLIC ${PROJECT_SOURCE_DIR}/src)

foreach(parser code id iso_time layout serial_format uuid_text)
  set(fuzzer idgen_fuzz_${parser})
  add_executable(${fuzzer} ${parser}_fuzzer.cpp)
  target_link_libraries(${fuzzer} PRIVATE idgen_fuzzed_core)
  add_test(NAME ${fuzzer} COMMAND ${fuzzer} -runs=200000 -seed=1 -max_len=300
                                  -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict)
endforeach()
