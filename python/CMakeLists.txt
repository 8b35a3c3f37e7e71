# The extension module lampo._core, staged with the Python sources in <build>/python/lampo.

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)

# Sets <result> to the folder that <package>.<function>() returns in the chosen Python.
function(lampo_python_folder result package function)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c "import ${package}; print(${package}.${function}())"
    OUTPUT_VARIABLE folder OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE failed ERROR_QUIET)
  if(failed)
    message(FATAL_ERROR "Lampo's Python bindings need ${package}. Install it with "
      "\"${Python_EXECUTABLE} -m pip install ${package}\", or choose another Python with "
      "-DPython_EXECUTABLE.")
  endif()
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

lampo_python_folder(nanobind_DIR nanobind cmake_dir)
lampo_python_folder(numpy_include numpy get_include)
# pip's isolated environment has a new path each time, which would defeat a compiler cache.
if(nanobind_DIR MATCHES "/pip-build-env-")
  cmake_path(GET nanobind_DIR PARENT_PATH nanobind_folder)
  file(COPY "${nanobind_folder}/" DESTINATION nanobind)
  file(COPY "${numpy_include}/" DESTINATION numpy)
  set(nanobind_DIR "${CMAKE_CURRENT_BINARY_DIR}/nanobind/cmake")
  set(numpy_include "${CMAKE_CURRENT_BINARY_DIR}/numpy")
endif()
find_package(nanobind CONFIG REQUIRED)

set(package "${CMAKE_CURRENT_BINARY_DIR}/lampo")

nanobind_add_module(lampo_python_core NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN lampo)
lampo_configure(lampo_python_core)
file(GLOB areas LIST_DIRECTORIES true CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" bindings/*)
list(FILTER areas EXCLUDE REGEX "\\.")
lampo_add_folders(lampo_python_core bindings ${areas})
set_source_files_properties(bindings/module.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(lampo_python_core PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_include_directories(lampo_python_core SYSTEM PRIVATE "${numpy_include}")
target_link_libraries(lampo_python_core PRIVATE lampo::lampo
  $<TARGET_NAME_IF_EXISTS:lampo::corpus>)
lampo_host_plugins(lampo_python_core CORPUS)
set_target_properties(lampo_python_core PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/lampo"
  lampo/*.py lampo/*.pyi lampo/*.typed)
set(staged "")
foreach(source IN LISTS sources)
  set(original "${CMAKE_CURRENT_SOURCE_DIR}/lampo/${source}")
  add_custom_command(OUTPUT "${package}/${source}" DEPENDS "${original}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${original}" "${package}/${source}" VERBATIM)
  list(APPEND staged "${package}/${source}")
endforeach()
add_custom_target(lampo_python ALL DEPENDS ${staged})
add_dependencies(lampo_python lampo_python_core)

if(SKBUILD)
  include(Wheel)
endif()
