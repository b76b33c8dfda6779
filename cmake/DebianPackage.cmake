set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "wetout" CACHE STRING "The Debian package's maintainer, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION "It solves Darcy flow with finite elements, and gives the fill time, the front's path
and the trapped air. It comes with examples, the manual and a C++ library.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)

# The libraries are read off the programs. That misses mpiexec, the BLAS that makes wetout bench fast,
# and OpenMP where the compiler is not Debian's.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS libopenblas0)
set(CPACK_DEBIAN_PACKAGE_DEPENDS libgomp1)
if(WETOUT_MPI STREQUAL mpich)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", mpich")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libmpich-dev")
elseif(WETOUT_MPI STREQUAL openmpi)
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS ", openmpi-bin")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, libopenmpi-dev")
endif()

include(CPack)
