cmake_minimum_required(VERSION 3.16)
project(consumer C CXX)
set(CMAKE_CXX_STANDARD 17)

find_package(rescap 1.1 REQUIRED)

add_executable(hello-c hello.c)
target_link_libraries(hello-c rescap::rescap)

add_executable(hello-c++ hello.cpp own_names.c)
target_link_libraries(hello-c++ rescap::static)
