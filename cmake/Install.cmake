include(CMakePackageConfigHelpers)
set(data ${CMAKE_INSTALL_DATADIR})

install(TARGETS wetout wetout_shared EXPORT wetout FILE_SET HEADERS)
install(TARGETS wetout-bench) # `wetout bench` looks for it beside itself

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
