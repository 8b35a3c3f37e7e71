# shellcheck shell=bash
# Runs the C++ tests with another compiler or for another processor. Sourced by ./dev.

# Any arguments are options of ctest.
test_with_clang() {
  install_build_tools libgtest-dev libgmock-dev clang-14
  configure clang
  build clang
  ctest --preset clang --parallel "$(job_count)" "$@"
}

# Unpacks the libraries of another Debian architecture into a folder, and leaves the system's own
# packages alone.
unpack_foreign_libraries() {
  local architecture=$1 folder=$2 package
  local wanted=(libhwy-dev libhwy1 libfmt-dev libfmt9 libgtest-dev libgmock-dev libre2-dev libre2-9
    libutf8proc-dev libutf8proc2)
  local apt=(apt-get -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder/lists" -o Dir::State::Status=/dev/null)
  if [[ -f $folder/packages && $(<"$folder/packages") == "${wanted[*]}" ]]; then return; fi
  step "Unpacking the libraries for $architecture in $folder"
  rm -rf "$folder"
  mkdir -p "$folder/lists/partial"
  "${apt[@]}" update >&2 || true
  (cd "$folder" && "${apt[@]}" download "${wanted[@]}" >&2) || die "could not download ${wanted[*]}"
  for package in "$folder"/*.deb; do dpkg-deb --extract "$package" "$folder"; done
  printf '%s\n' "${wanted[*]}" >"$folder/packages"
}

# For the other of x86-64 and aarch64, on Debian 12. Any arguments are options of ctest.
test_under_emulation() {
  local processor=aarch64 architecture=arm64
  if [[ $(uname -m) == aarch64 ]]; then processor=x86_64 architecture=amd64; fi
  local triplet="$processor-linux-gnu" libraries="$ROOT/.cache/$architecture"
  install_build_tools qemu-user "g++-${triplet//_/-}"
  unpack_foreign_libraries "$architecture" "$libraries"
  configure cross "-DCMAKE_SYSTEM_PROCESSOR=$processor" "-DCMAKE_CXX_COMPILER=$triplet-g++" \
    "-DCMAKE_FIND_ROOT_PATH=$libraries" \
    "-DCMAKE_CROSSCOMPILING_EMULATOR=qemu-$processor;-cpu;max;-L;/usr/$triplet"
  build cross
  # qemu 7.2 fails an assertion of its own when the child of a threaded program starts a thread.
  GTEST_FILTER='-*Fork*' ctest --preset cross --parallel "$(job_count)" "$@"
}
