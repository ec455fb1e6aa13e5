if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
  message(FATAL_ERROR "IDGEN_BUILD_FUZZERS needs Clang: set CMAKE_CXX_COMPILER=clang++")
endif()

add_compile_options(-fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=fuzzer,address,undefined)
# Bounds checks for the arrays inside objects, which ASan cannot see.
add_compile_definitions(_GLIBCXX_ASSERTIONS)

# Each fuzzer has the core file of its name, built again with coverage.
foreach(parser id layout serial_format)
  set(fuzzer idgen_fuzz_${parser})
  add_executable(${fuzzer} ${parser}_fuzzer.cpp ${PROJECT_SOURCE_DIR}/src/core/${parser}.cpp)
  target_include_directories(${fuzzer} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  add_test(NAME ${fuzzer} COMMAND ${fuzzer} -runs=200000 -seed=1 -max_len=300
                                  -dict=${CMAKE_CURRENT_SOURCE_DIR}/words.dict)
endforeach()
