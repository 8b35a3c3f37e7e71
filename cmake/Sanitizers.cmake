# Builds everything under AddressSanitizer and UndefinedBehaviorSanitizer, in as little time as
# Clang can: CI pays for this build on top of the ordinary one.
if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "LAMPO_SANITIZE needs Clang 14 or newer")
endif()

# The standard library's own assertions stand in for checks of its every pointer.
set(ignored "${PROJECT_BINARY_DIR}/generated/unchecked.txt")
file(CONFIGURE OUTPUT "${ignored}" CONTENT "[undefined]\nsrc:*/include/c[+][+]/*\n")
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr,function,object-size)
add_compile_options(${sanitizers} -fno-sanitize-recover=all "-fsanitize-ignorelist=${ignored}"
  -gline-tables-only -fno-omit-frame-pointer)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${sanitizers})

# Call this once the libraries are defined.
function(lampo_tune_sanitized_libraries)
  # Nearly all the time of a run is spent in these. The operators' own files stay unoptimised.
  foreach(name proto core cpu)
    target_compile_options(lampo_${name} PRIVATE -O1)
  endforeach()
  # Only the instruction set that this machine would choose.
  target_compile_definitions(lampo_cpu PRIVATE HWY_COMPILE_ONLY_STATIC)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    target_compile_options(lampo_cpu PRIVATE -march=native)
  endif()

  # Without optimisation, most of the time goes to headers and to the templates in them, so each
  # batch takes many families: those whose names start with a letter in one range.
  lampo_merge_batches(schema a-z)
  lampo_merge_batches(gradient a-z)
  lampo_merge_batches(fusion a-z)
  lampo_merge_batches(shape a-k l-z)
  lampo_merge_batches(kernel a-c d-k l-m n-r s-z)
  lampo_merge_batches(cases a-c d-m n-z)
endfunction()

function(lampo_merge_batches part)
  foreach(letters IN LISTS ARGN)
    file(GLOB sources "${PROJECT_SOURCE_DIR}/src/lampo/ops/[${letters}]*/*/${part}*.cc")
    string(MAKE_C_IDENTIFIER "${part}_${letters}" group)
    set_source_files_properties(${sources} TARGET_DIRECTORY lampo_core
      PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
