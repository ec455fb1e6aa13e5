# A project of its own, which builds against the installed client.
cmake_minimum_required(VERSION 3.25)
project(make_ids LANGUAGES CXX)

find_package(idgen 1.0 REQUIRED)

add_executable(make_ids make_ids.cpp)
target_link_libraries(make_ids PRIVATE idgen::client)
