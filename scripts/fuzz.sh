# shellcheck shell=bash
# The commands of ./dev that run under the sanitizers or on damaged files; see docs/fuzzing.md.

FUZZ_TARGETS=(binary text arrays cache run)

install_sanitizers() {
  install_build_tools clang-14 libclang-rt-14-dev llvm-14 libgtest-dev libgmock-dev
  # A request that no machine could meet must fail as it does without the sanitizer.
  export ASAN_OPTIONS="allocator_may_return_null=1:${ASAN_OPTIONS:-}"
  export UBSAN_OPTIONS="print_stacktrace=1:${UBSAN_OPTIONS:-}"
}

# Any arguments are options of GoogleTest.
test_sanitized() {
  local shard shards children=() child status=0
  install_sanitizers
  configure sanitize
  build sanitize ops_test
  step "Running the corpus under AddressSanitizer and UndefinedBehaviorSanitizer"
  shards=$(job_count)
  for ((shard = 0; shard < shards; ++shard)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard with_fixed_addresses \
      "$ROOT/build/sanitize/tests/ops_test" --gtest_brief=1 --gtest_filter='Ops/Corpus.*' "$@" &
    children+=($!)
  done
  for child in "${children[@]}"; do wait "$child" || status=1; done
  return "$status"
}

# Takes a count, and model files in place of the usual ones.
mutate_models() {
  local count=$1 models=("${@:2}") folder="$ROOT/build/test/mutations" name status=0
  local mutate=("$ROOT/build/test/fuzz_mutations" --findings "$folder/findings")
  configure_with_tests
  build test fuzz_mutations
  if ((${#models[@]} == 0)); then
    install_python_group test
    "$VENV/bin/python" "$ROOT/scripts/write_sklearn_models.py" "$folder/models"
    models=("$ROOT/examples/digits/digits.onnx" "$folder/models")
    # Each of these takes a hundred times as long, so it gets a fiftieth of the mutations.
    for name in "$ROOT"/.cache/models/{mobilenetv2,minilm}.onnx; do
      if [[ ! -f $name ]] || (($1 < 1000)); then continue; fi
      step "Mutating $name"
      "${mutate[@]}" --count $(($1 / 50)) "$name" || status=1
      count=$((count - $1 / 50))
    done
  fi
  step "Mutating ${models[*]}"
  "${mutate[@]}" --count "$count" "${models[@]}" || status=1
  return "$status"
}

command_fuzz() {
  local seconds=60 targets=() target folder="$ROOT/build/fuzz"
  if [[ ${1:-} == --mutations ]]; then
    [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || die "--mutations needs a count"
    mutate_models "${@:2}"
    return
  fi
  while (($# > 0)); do
    if [[ $1 == --seconds ]]; then
      [[ ${2:-} =~ ^[1-9][0-9]*$ ]] || die "--seconds needs a number"
      seconds=$2
      shift
    else
      [[ " ${FUZZ_TARGETS[*]} " == *" $1 "* ]] || die "the targets are: ${FUZZ_TARGETS[*]}"
      targets+=("$1")
    fi
    shift
  done
  ((${#targets[@]} > 0)) || targets=("${FUZZ_TARGETS[@]}")

  install_sanitizers
  configure fuzz
  build fuzz fuzz_seeds
  with_fixed_addresses "$folder/fuzz_seeds" "$folder/seeds" "${targets[@]}"
  for target in "${targets[@]}"; do
    build fuzz "fuzz_$target"
    mkdir -p "$folder/corpus/$target" "$folder/findings"
    # The reader of CSV files writes remarks to standard error.
    local quiet=("-close_fd_mask=$([[ $target == arrays ]] && echo 2 || echo 0)")
    step "Fuzzing $target for $seconds seconds"
    # AddressSanitizer keeps freed blocks of every size, which takes 2 GB with a grown corpus.
    with_fixed_addresses "$folder/fuzz_$target" -max_total_time="$seconds" -max_len=16384 \
      -rss_limit_mb=4096 \
      -timeout=60 "${quiet[@]}" -print_final_stats=1 -artifact_prefix="$folder/findings/$target-" \
      "$folder/corpus/$target" "$folder/seeds/$target"
  done
}
