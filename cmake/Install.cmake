include(CMakePackageConfigHelpers)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS wetout wetout_shared EXPORT wetout FILE_SET HEADERS)
install(TARGETS wetout-bench) # `wetout bench` looks for it beside itself

# The hosts that run the programs often have an older C++ library than the compiler's.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
file(REAL_PATH ${runtime} runtime)
install(FILES ${runtime} DESTINATION ${CMAKE_INSTALL_LIBDIR}/wetout RENAME libstdc++.so.6)
file(RELATIVE_PATH runtime_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/wetout)
set_property(TARGET wetout wetout-bench APPEND PROPERTY INSTALL_RPATH $ORIGIN/${runtime_folder})
# Otherwise CMake pads the built programs' path with empty entries, which mean the current folder.
set_property(TARGET wetout wetout-bench PROPERTY BUILD_WITH_INSTALL_RPATH ON)

install(DIRECTORY inputs benchmarks/machines DESTINATION ${data}/wetout PATTERN *.out EXCLUDE)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC PATTERN *.out EXCLUDE PATTERN *.py EXCLUDE PATTERN __pycache__ EXCLUDE)

install(FILES src/cli/shells/wetout.bash DESTINATION ${data}/bash-completion/completions RENAME wetout)
install(FILES src/cli/shells/wetout.fish DESTINATION ${data}/fish/vendor_completions.d)
foreach(folder site-functions vendor-completions) # under /usr, Debian's zsh reads only the second
  install(FILES src/cli/shells/wetout.zsh DESTINATION ${data}/zsh/${folder} RENAME _wetout)
endforeach()

set(config ${CMAKE_INSTALL_LIBDIR}/cmake/wetout)
install(EXPORT wetout NAMESPACE wetout:: FILE wetout-targets.cmake DESTINATION ${config})
configure_file(cmake/wetout-config.cmake.in package/wetout-config.cmake @ONLY)
write_basic_package_version_file(package/wetout-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${config})
