function(wetout_warnings target)
  target_compile_options(${target} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra>
    $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra --Werror=cross-execution-space-call>)
  set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${WETOUT_WERROR})
endfunction()

# Names the files of a target that launch kernels. nvcc compiles them for host and device; without it
# they are plain C++.
function(wetout_kernels target)
  if(WETOUT_CUDA)
    set_source_files_properties(${ARGN} PROPERTIES LANGUAGE CUDA)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--expt-relaxed-constexpr>)
  endif()
endfunction()

# Makes the current folder the library wetout_<name>.
# Of the project's headers it sees only its own and those of the libraries in USES, so an include
# against the layering fails to compile.
function(wetout_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;USES;PRIVATE")
  set(target wetout_${name})
  add_library(${target} STATIC ${arg_SOURCES} ${arg_KERNELS})

  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  set(include_root ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${include_root}/${parent})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${include_root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC ${include_root})

  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  wetout_warnings(${target})
  wetout_kernels(${target} ${arg_KERNELS})
endfunction()

# Bundles page/<name>.js, with what it uses of three.js, Chart.js and the report's modules ("report/dom.js"),
# into one script, and tells the current folder's embedded.cpp where that and the page's other files are.
function(wetout_page name)
  set(page ${CMAKE_CURRENT_SOURCE_DIR}/page)
  set(shared ${PROJECT_SOURCE_DIR}/postprocess/report/page)
  file(GLOB modules CONFIGURE_DEPENDS ${page}/*.js ${page}/*.glsl ${shared}/*.js)
  file(GLOB as_they_are CONFIGURE_DEPENDS ${page}/*.html ${page}/*.css)
  add_custom_command(OUTPUT ${name}.js
    COMMAND ${ESBUILD} ${page}/${name}.js --bundle --minify --target=es2020 --loader:.glsl=text --log-level=error
            --alias:three=${THREE_DIR}/build/three.module.js --alias:three-examples=${THREE_DIR}/examples/jsm
            --alias:chart.js=${CHART_JS} --alias:report=${shared} --outfile=${name}.js
    DEPENDS ${modules} VERBATIM)
  set_source_files_properties(embedded.cpp PROPERTIES
    COMPILE_DEFINITIONS "WETOUT_PAGE_SOURCE=\"${page}\";WETOUT_PAGE_BUILD=\"${CMAKE_CURRENT_BINARY_DIR}\""
    OBJECT_DEPENDS "${CMAKE_CURRENT_BINARY_DIR}/${name}.js;${as_they_are}")
endfunction()
