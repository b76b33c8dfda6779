# Builds everything under ASan and UBSan, and adds the fuzzers. It needs clang; tests/sanitize shows its use:
#   cmake -DCMAKE_PROJECT_INCLUDE=cmake/Sanitizers.cmake
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "The sanitized build needs clang, for libFuzzer.")
endif()

set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
# libstdc++'s assertions check what ASan cannot see: an index past a span, or past a mapped file's text.
add_compile_options(${sanitizers} -D_GLIBCXX_ASSERTIONS -O1 -gline-tables-only -fno-omit-frame-pointer)
add_link_options(${sanitizers})

function(wetout_adapt_targets)
  # ASan's own operator new also checks that each delete matches its new.
  set_source_files_properties(src/cli/operator_new.cpp TARGET_DIRECTORY wetout wetout-bench
    PROPERTIES HEADER_FILE_ONLY ON)

  # Tests compile several times as fast unoptimized; their reference solvers must still run fast. Of an inline
  # function the linker keeps the first copy, so the solver's own come first.
  get_target_property(tests wetout_tests SOURCES)
  list(FILTER tests INCLUDE REGEX "_test\\.cpp$")
  list(TRANSFORM tests PREPEND tests/)
  set_property(SOURCE ${tests} TARGET_DIRECTORY wetout_tests APPEND PROPERTY COMPILE_OPTIONS -O0)
  target_link_options(wetout_tests PRIVATE
    LINKER:--whole-archive,$<TARGET_FILE:wetout_linear>,$<TARGET_FILE:wetout_flow>,--no-whole-archive)

  # libFuzzer follows the branches and comparisons of the readers only.
  set(traced -fsanitize=fuzzer-no-link)
  target_compile_options(wetout_mesh PRIVATE ${traced})
  target_compile_options(wetout_case PRIVATE ${traced})
  set_property(SOURCE src/cli/measured_file.cpp src/cli/user_text.cpp src/bench/model/read_bench.cpp
    src/vary/store.cpp TARGET_DIRECTORY wetout_cli wetout_model wetout_vary APPEND PROPERTY COMPILE_OPTIONS ${traced})
  include(tests/fuzz/Fuzzers.cmake)
endfunction()
cmake_language(DEFER CALL wetout_adapt_targets)
