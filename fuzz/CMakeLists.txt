# The programs that look for crashes on damaged files; docs/fuzzing.md describes them.
function(lampo_configure_fuzz_code target)
  lampo_configure(${target})
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_definitions(${target} PRIVATE LAMPO_SANITIZE=$<BOOL:${LAMPO_SANITIZE}>)
  target_compile_options(${target} PRIVATE -O0)
endfunction()

function(lampo_add_fuzz_program name)
  add_executable(fuzz_${name} fuzz_${name}.cc)
  lampo_configure_fuzz_code(fuzz_${name})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN})
endfunction()

# Each library is one batch.
function(lampo_add_fuzz_library name)
  add_library(${name} STATIC ${ARGN})
  lampo_configure_fuzz_code(${name})
  set_target_properties(${name} PROPERTIES UNITY_BUILD_MODE BATCH UNITY_BUILD_BATCH_SIZE 0)
endfunction()

lampo_add_fuzz_library(lampo_harness harness.cc)
target_link_libraries(lampo_harness PUBLIC lampo::core)
lampo_add_fuzz_library(lampo_mutator exercise.cc model_mutator.cc value_mutator.cc)
target_link_libraries(lampo_mutator PUBLIC lampo_harness lampo::lampo)

lampo_add_fuzz_program(seeds lampo_harness lampo::corpus)
lampo_add_fuzz_program(mutations lampo_mutator)
add_test(NAME mutations
  COMMAND fuzz_mutations --count 600 "${PROJECT_SOURCE_DIR}/examples/digits/digits.onnx")
if(NOT LAMPO_BUILD_FUZZERS)
  return()
endif()

set(readers array_file console csv_inputs csv_numbers csv_records csv_table elements fit_type
  inflate json_parser json_text value_from_json)
list(TRANSFORM readers REPLACE ".+" "${PROJECT_SOURCE_DIR}/src/cli/\\0.cc")
lampo_add_fuzz_library(lampo_readers ${readers})
target_compile_definitions(lampo_readers PRIVATE LAMPO_HAS_ZLIB=$<TARGET_EXISTS:ZLIB::ZLIB>)
target_link_libraries(lampo_readers PUBLIC lampo_harness
  PRIVATE nlohmann_json::nlohmann_json $<TARGET_NAME_IF_EXISTS:ZLIB::ZLIB>)

foreach(name proto core schemas shapes cpu kernels readers)
  target_compile_options(lampo_${name} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()
# Following comparisons finds a parser's keywords and magic numbers, but would slow kernels down.
target_compile_options(lampo_proto PRIVATE -fsanitize-coverage=trace-cmp)
target_compile_options(lampo_readers PRIVATE -fsanitize-coverage=trace-cmp)

lampo_add_fuzz_program(binary lampo_harness lampo::lampo -fsanitize=fuzzer)
lampo_add_fuzz_program(text lampo_harness -fsanitize=fuzzer)
lampo_add_fuzz_program(arrays lampo_readers -fsanitize=fuzzer)
lampo_add_fuzz_program(cache lampo_harness lampo::lampo -fsanitize=fuzzer)
lampo_add_fuzz_program(run lampo_mutator -fsanitize=fuzzer)
