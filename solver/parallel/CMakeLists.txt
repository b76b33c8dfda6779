if(WETOUT_CUDA)
  set(gpu_source gpu.cpp gpu_scan.cu)
  set(gpu_libraries CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  set(gpu_source no_gpu.cpp)
endif()

wetout_library(parallel
  SOURCES account.cpp communicator.cpp cpu.cpp distribute.cpp host_share.cpp id_shuffle.cpp index_map.cpp placement.cpp plan.cpp
          plan_text.cpp refine.cpp ${gpu_source}
  KERNELS exchange.cpp row_set.cpp
  USES wetout_mesh MPI::MPI_CXX
  PRIVATE fmt::fmt OpenMP::OpenMP_CXX ${gpu_libraries})
