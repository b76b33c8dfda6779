add_executable(wetout_fuzz
  tests/fuzz/case_target.cpp tests/fuzz/main.cpp tests/fuzz/mesh_target.cpp tests/fuzz/table_targets.cpp)
target_link_libraries(wetout_fuzz PRIVATE wetout_cli)
target_link_options(wetout_fuzz PRIVATE -fsanitize=fuzzer)
wetout_warnings(wetout_fuzz)
