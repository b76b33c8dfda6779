cmake_minimum_required(VERSION 3.18)
project(consumer LANGUAGES CXX)

find_package(wetout 0.1 REQUIRED)

foreach(program alone together)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE wetout::wetout)
endforeach()

add_custom_target(version ALL COMMAND wetout::program --version)
