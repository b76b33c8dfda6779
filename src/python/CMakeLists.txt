find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

wetout_library(python SOURCES array_mesh.cpp session.cpp stored_fields.cpp USES wetout_api
  PRIVATE fmt::fmt OpenMP::OpenMP_CXX)

# The extension exports its entry point alone, so its operator new serves no other code in the process.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set(package ${PROJECT_BINARY_DIR}/python/wetout)
nanobind_add_module(wetout_core NB_DOMAIN wetout NB_SUPPRESS_WARNINGS NOMINSIZE module.cpp ../cli/operator_new.cpp)
target_link_libraries(wetout_core PRIVATE wetout_python)
target_link_options(wetout_core PRIVATE LINKER:--version-script=${exports})
target_compile_definitions(wetout_core PRIVATE WETOUT_VERSION="${PROJECT_VERSION}")
set_target_properties(wetout_core PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} LINK_DEPENDS ${exports})
set_target_properties(nanobind-static PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # it is not ours to lint
wetout_warnings(wetout_core)
if(SKBUILD)
  install(TARGETS wetout_core LIBRARY DESTINATION wetout)
endif()

# With these links the package imports from the build folder.
file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/wetout wetout/*.py wetout/*.pyi wetout/py.typed)
file(MAKE_DIRECTORY ${package})
foreach(module ${modules})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/wetout/${module} ${package}/${module} SYMBOLIC)
endforeach()
