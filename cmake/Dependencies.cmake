find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
add_library(METIS::METIS UNKNOWN IMPORTED)
set_target_properties(METIS::METIS PROPERTIES
  IMPORTED_LOCATION ${METIS_LIBRARY}
  INTERFACE_INCLUDE_DIRECTORIES ${METIS_INCLUDE_DIR})

find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(CLI11 REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(nanoflann REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

# For the report.
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(PkgConfig REQUIRED)
pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET cairo-ft)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)
find_path(STB_INCLUDE_DIR stb/stb_image_write.h REQUIRED)
find_program(ESBUILD esbuild REQUIRED)
find_path(THREE_DIR build/three.module.js PATH_SUFFIXES share/javascript/three REQUIRED)
find_file(CHART_JS chart.mjs PATH_SUFFIXES share/javascript/chart.js REQUIRED)
find_file(PICTURE_FONT DejaVuSans.ttf PATH_SUFFIXES share/fonts/truetype/dejavu REQUIRED)

# For wetout bench. With the generic names first, LD_LIBRARY_PATH can choose another BLAS at run time.
find_library(BLAS_LIBRARY NAMES blas openblas REQUIRED)
find_library(LAPACK_LIBRARY NAMES lapack openblas REQUIRED)
pkg_check_modules(HWLOC REQUIRED IMPORTED_TARGET hwloc)
