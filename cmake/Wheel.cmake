# What a wheel holds beside the Python sources; pyproject.toml installs this component alone.

install(TARGETS lampo_python_core LIBRARY DESTINATION lampo COMPONENT python)
# A program among the environment's scripts could not tell where the package's libraries are.
install(TARGETS lampo_cli RUNTIME DESTINATION lampo/bin COMPONENT python)
install(PROGRAMS "${PROJECT_SOURCE_DIR}/python/launcher.py" DESTINATION "${SKBUILD_SCRIPTS_DIR}"
  RENAME lampo COMPONENT python)
install(FILES "${PROJECT_SOURCE_DIR}/src/lampo/ops/quantize/dequantize_packed/GGML_LICENSE"
  DESTINATION lampo/licenses COMPONENT python)

# The libraries may be in folders that the loader does not search. On Linux they are then copied.
set_target_properties(lampo_python_core lampo_cli PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

cmake_path(GET Python_EXECUTABLE PARENT_PATH python_programs)
find_program(patchelf patchelf HINTS "${python_programs}" NO_CACHE REQUIRED)
set(arguments "--patchelf=${patchelf}")

# ImageDecoder loads these on first use. libtiff is left to the system, since distributions link it
# to JBIG-KIT, whose GPL would then apply to the wheel.
set(codecs JPEG PNG WEBP JPEG2000)
set(codec_libraries jpeg png webp openjp2)
foreach(codec library IN ZIP_LISTS codecs codec_libraries)
  if(LAMPO_${codec}_INCLUDE_DIR)
    find_library(LAMPO_${codec}_LIBRARY ${library} REQUIRED)
    list(APPEND arguments "--loaded=${LAMPO_${codec}_LIBRARY}")
  endif()
endforeach()

foreach(name fmt hwy CLI11 nlohmann_json)
  FetchContent_GetProperties(${name} SOURCE_DIR downloaded)
  if(downloaded)
    list(APPEND arguments "--compiled-in=${downloaded}")
  elseif(${name}_DIR)
    list(APPEND arguments "--compiled-in=${${name}_DIR}")
  endif()
  unset(downloaded)
endforeach()

install(CODE "set(arguments [[${arguments}]])
  execute_process(COMMAND_ERROR_IS_FATAL ANY
    COMMAND [[${Python_EXECUTABLE}]] [[${PROJECT_SOURCE_DIR}/scripts/bundle_libraries.py]]
      \"\${CMAKE_INSTALL_PREFIX}/lampo\" \${arguments})" COMPONENT python)
