wetout_library(api SOURCES runtime.cpp USES wetout_cli PRIVATE OpenMP::OpenMP_CXX)

# libwetout.so holds all our libraries and exports its header alone, so its users need none of our dependencies'
# headers but MPI's.
add_library(wetout_shared SHARED run_fill.cpp)
target_sources(wetout_shared PUBLIC FILE_SET HEADERS BASE_DIRS public FILES public/wetout/wetout.hpp)
target_link_libraries(wetout_shared PUBLIC MPI::MPI_CXX PRIVATE wetout_api)
target_link_options(wetout_shared PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(wetout_shared INTERFACE cxx_std_17)
set_target_properties(wetout_shared PROPERTIES
  OUTPUT_NAME wetout EXPORT_NAME wetout LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
wetout_warnings(wetout_shared)
