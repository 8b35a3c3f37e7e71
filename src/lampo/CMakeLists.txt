lampo_add_library(proto)
lampo_make_visible(lampo_proto)
lampo_add_folders(lampo_proto base proto proto/text)
target_link_libraries(lampo_proto PUBLIC Threads::Threads)
# A program then carries only what it calls.
target_link_options(lampo_proto INTERFACE
  $<IF:$<PLATFORM_ID:Darwin>,LINKER:-dead_strip,LINKER:--gc-sections>)
# Only fmt's headers are used: base/format.cc compiles the one copy of its code.
target_include_directories(lampo_proto SYSTEM PUBLIC
  "$<BUILD_INTERFACE:$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>>")
set_source_files_properties(base/format.cc PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

lampo_add_library(core)
lampo_make_visible(lampo_core)
lampo_add_folders(lampo_core tensor symbolic op graph shapes check edit gradients plan precision
  passes cache runtime state builder)
target_link_libraries(lampo_core PUBLIC lampo::proto PRIVATE ${CMAKE_DL_LIBS})
# At -O2, GCC vectorises a loop of unknown length only when told to.
set(vectorise $<$<CXX_COMPILER_ID:GNU>:-fvect-cost-model=cheap>)
set_source_files_properties(tensor/convert.cc PROPERTIES
  COMPILE_OPTIONS "${vectorise};$<$<CONFIG:Release>:-O2>")
if(LAMPO_OPS)
  # The core is half of a selective build, and only its conversions take a share of a run's time.
  target_compile_options(lampo_core PRIVATE $<$<CONFIG:Release>:-Os>)
endif()

# Each of these is the one public source in a library of operators.
file(GLOB entry_points CONFIGURE_DEPENDS builtins/*.cc)
set_source_files_properties(${entry_points} PROPERTIES COMPILE_OPTIONS -fvisibility=default)

# Schemas and shape functions run once for each model, so they are compiled for size.
lampo_add_library(schemas)
lampo_add_operator_part(lampo_schemas schema AddSchemas Registrar)
target_sources(lampo_schemas PRIVATE builtins/schemas.cc)
lampo_add_selection(lampo_schemas)
target_compile_options(lampo_schemas PRIVATE $<$<CONFIG:Release>:-Os>)
target_link_libraries(lampo_schemas PUBLIC lampo::core)

lampo_add_library(shapes)
lampo_add_operator_part(lampo_shapes shape AddShapes Registrar)
target_sources(lampo_shapes PRIVATE builtins/shapes.cc)
target_compile_options(lampo_shapes PRIVATE $<$<CONFIG:Release>:-Os>)
target_link_libraries(lampo_shapes PUBLIC lampo::schemas)

lampo_add_library(gradients)
lampo_add_operator_part(lampo_gradients gradient AddGradients Registrar)
target_sources(lampo_gradients PRIVATE builtins/gradients.cc)
target_compile_options(lampo_gradients PRIVATE $<$<CONFIG:Release>:-Os>)
target_link_libraries(lampo_gradients PUBLIC lampo::shapes)

lampo_add_library(lampo)
target_sources(lampo_lampo PRIVATE builtins/builtins.cc builtins/used_by.cc)
target_compile_definitions(lampo_lampo PUBLIC LAMPO_HAS_KERNELS=$<BOOL:${LAMPO_BUILD_KERNELS}>)
target_link_libraries(lampo_lampo PUBLIC lampo::gradients)
set_target_properties(lampo_lampo PROPERTIES OUTPUT_NAME lampo)

if(LAMPO_BUILD_KERNELS)
  # Highway includes each file again for every instruction set, so these are never batched.
  lampo_add_library(cpu)
  lampo_add_folders(lampo_cpu cpu)
  set_target_properties(lampo_cpu PROPERTIES UNITY_BUILD OFF)
  target_link_libraries(lampo_cpu PUBLIC lampo::proto PRIVATE $<BUILD_INTERFACE:hwy::hwy>)
  # Every instruction set costs build time and size. This leaves AVX-512, AVX2, SSE4, NEON and the
  # portable fallback, all with vectors of a size known to the compiler.
  set(skipped HWY_SSSE3 HWY_AVX3_DL HWY_SVE HWY_SVE2 HWY_SVE_256 HWY_SVE2_128 HWY_RVV)
  if(NOT hwy_VERSION OR hwy_VERSION VERSION_GREATER_EQUAL 1.0.5)
    list(APPEND skipped HWY_AVX3_ZEN4 HWY_AVX3_SPR)
  endif()
  list(JOIN skipped "|" skipped)
  target_compile_definitions(lampo_cpu PRIVATE "HWY_DISABLED_TARGETS=(${skipped})")

  lampo_add_library(kernels)
  lampo_add_operator_part(lampo_kernels kernel AddKernels Registrar)
  lampo_add_operator_part(lampo_kernels fusion AddRules Registrar)
  target_sources(lampo_kernels PRIVATE builtins/kernels.cc)
  target_compile_options(lampo_kernels PRIVATE ${vectorise})
  target_link_libraries(lampo_kernels PUBLIC lampo::shapes lampo::cpu)
  target_link_libraries(lampo_lampo PUBLIC lampo::kernels)
  # An operator that can use a third-party package looks for it in a file of its own folder.
  file(GLOB operator_packages CONFIGURE_DEPENDS ops/*/*/packages.cmake)
  foreach(packages IN LISTS operator_packages)
    cmake_path(GET packages PARENT_PATH folder)
    if(NOT LAMPO_OPS OR folder IN_LIST lampo_compiled_folders)
      include("${packages}")
    endif()
  endforeach()
  if(lampo_element_types)
    target_compile_definitions(lampo_kernels PRIVATE LAMPO_ELEMENT_TYPES=${lampo_element_types})
    target_compile_options(lampo_kernels PRIVATE -Wno-unused)  # the code of the other types
    set_source_files_properties(builder/built_node.cc
      PROPERTIES COMPILE_DEFINITIONS LAMPO_ELEMENT_TYPES=${lampo_element_types})
  endif()

  # Optimising the cases would cost far more time than it saves.
  add_library(lampo_testing OBJECT)
  lampo_configure(lampo_testing)
  lampo_make_visible(lampo_testing)
  lampo_add_folders(lampo_testing testing)
  target_compile_options(lampo_testing PRIVATE -O0)
  target_link_libraries(lampo_testing PRIVATE lampo::lampo)
  lampo_add_library(corpus)
  target_sources(lampo_corpus PRIVATE $<TARGET_OBJECTS:lampo_testing>)
  lampo_add_operator_part(lampo_corpus cases AddCases CaseList)
  target_compile_options(lampo_corpus PRIVATE -O0)
  target_link_libraries(lampo_corpus PUBLIC lampo::lampo)
endif()
