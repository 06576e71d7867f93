cmake_minimum_required(VERSION 3.16)
project(example C)

find_package(stegun 0.1 REQUIRED)

add_executable(shared main.c)
target_link_libraries(shared PRIVATE stegun::stegun)

add_executable(static main.c)
target_link_libraries(static PRIVATE stegun::static)
