find_package(GTest REQUIRED)

add_library(wetout_test_operators STATIC support/operators.cpp)
target_include_directories(wetout_test_operators PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(wetout_test_operators PUBLIC wetout_linear)
wetout_kernels(wetout_test_operators support/operators.cpp)

add_executable(wetout_tests
  support/main.cpp support/molds.cpp support/random_process.cpp support/small_steps.cpp support/textbook.cpp
  mesh/geometry_test.cpp mesh/partition_test.cpp
  mesh/formats/abaqus_test.cpp mesh/formats/decks.cpp mesh/formats/gmsh_test.cpp mesh/formats/lims_test.cpp
  mesh/formats/manifest_test.cpp mesh/formats/naming_test.cpp mesh/formats/nastran_test.cpp
  solver/parallel/exchange_test.cpp solver/parallel/kernels_test.cpp solver/parallel/refine_test.cpp
  solver/parallel/account_test.cpp
  solver/linear/cg_test.cpp solver/linear/obstacle_test.cpp solver/linear/schwarz_test.cpp
  solver/flow/agreement_test.cpp solver/flow/closed_form_test.cpp solver/flow/ending_test.cpp
  solver/flow/network_test.cpp solver/flow/reference_test.cpp solver/flow/runner_test.cpp
  solver/flow/air_test.cpp solver/flow/bag_test.cpp solver/flow/gates_test.cpp solver/flow/gravity_test.cpp
  solver/flow/methods_test.cpp solver/flow/random_process_test.cpp
  solver/flow/stack_test.cpp solver/flow/well_test.cpp
  case/direction_file_test.cpp mesh/problems_test.cpp
  bench/model_test.cpp optimize/optimize_test.cpp postprocess/checkpoint_test.cpp postprocess/partition_study_test.cpp
  vary/random_test.cpp
  case/case_test.cpp)
target_link_libraries(wetout_tests PRIVATE
  wetout_case wetout_model wetout_optimize wetout_study wetout_vary wetout_test_operators Eigen3::Eigen fmt::fmt GTest::gmock nlohmann_json::nlohmann_json OpenMP::OpenMP_CXX)
target_compile_definitions(wetout_tests PRIVATE WETOUT_SHARED="${PROJECT_SOURCE_DIR}/../shared"
  WETOUT_INPUTS="${PROJECT_SOURCE_DIR}/inputs")
target_compile_options(wetout_tests PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O1>) # they compile twice as fast
wetout_kernels(wetout_tests solver/parallel/kernels_test.cpp)

add_library(wetout_saboteur MODULE support/saboteur.cpp)
set_target_properties(wetout_saboteur PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})

# A suite's name says how it runs: Ranks... under mpiexec, and ...Long only with ./dev test --long.
function(add_suites name ranks filter)
  set(launcher "")
  if(ranks GREATER 1)
    set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks})
  endif()
  add_test(NAME ${name} COMMAND ${launcher} $<TARGET_FILE:wetout_tests> --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES TIMEOUT 1500 PROCESSORS ${ranks} LABELS "${ARGN}")
endfunction()

add_suites(one_rank 1 "-Ranks*:*Long.*:*ClosedForm*:GpuMemory.*")
add_suites(gpu_memory 1 "GpuMemory.*")
set_tests_properties(gpu_memory PROPERTIES RUN_SERIAL ON) # it takes all that there is
add_suites(closed_forms 1 "*ClosedForm*:-*Long.*")
add_suites(seven_ranks 7 "Ranks*:-*Long.*")
add_suites(one_rank_long 1 "*Long.*:-Ranks*" long)
add_suites(sixteen_ranks_long 16 "Ranks*Long.*" long)

add_subdirectory(bench)
