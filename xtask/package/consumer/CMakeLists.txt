cmake_minimum_required(VERSION 3.16)
project(consumer C)

find_package(Mateline 0.1 REQUIRED)
add_executable(with-shared demo.c)
target_link_libraries(with-shared Mateline::mateline m)
add_executable(with-static demo.c)
target_link_libraries(with-static Mateline::static)
