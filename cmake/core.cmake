# The core gets no server include path, so it cannot come to depend on the server.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)

file(GLOB core_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/core/*.cpp)
add_library(idgen_core STATIC ${core_sources})
target_include_directories(idgen_core PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_compile_options(idgen_core PRIVATE -fno-exceptions -fno-rtti -fno-plt)
target_link_libraries(idgen_core PUBLIC OpenSSL::Crypto)
