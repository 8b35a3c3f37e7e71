# shellcheck shell=bash
# ./dev package: writes the sdist and the wheel, and tries them on a system that has nothing else.

readonly MAX_WHEEL_BYTES=10000000

# Sets CACHED_BUILD to variables with which pip, working in the given folder, compiles with the same
# command lines as ./dev test, and so reuses its objects.
set_cached_build() {
  CACHED_BUILD=("TMPDIR=$1" "CCACHE_BASEDIR=$1" CCACHE_NOHASHDIR=1 "CXX=${CXX:-c++}"
    SKBUILD_BUILD_DIR=build/test
    "CMAKE_ARGS=-DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DLAMPO_WERROR=${CI:-OFF}")
}

write_distributions() {
  local work="$ROOT/build/package" wheel bytes
  rm -rf "$work" "$ROOT"/dist/lampo-*
  mkdir -p "$work" "$ROOT/dist"
  step "Building the sdist, and the wheel from it"
  set_cached_build "$work"
  env "${CACHED_BUILD[@]}" "$VENV/bin/python" -m build --no-isolation --outdir "$work" "$ROOT" >&2
  mv "$work"/lampo-*.tar.gz "$ROOT/dist"
  step "Finding the wheel's platform tag"
  PATH="$VENV/bin:$PATH" "$VENV/bin/python" -m auditwheel repair --wheel-dir "$ROOT/dist" \
    "$work"/lampo-*.whl >&2
  wheel=$(echo "$ROOT"/dist/lampo-*.whl)
  bytes=$(wc -c <"$wheel")
  ((bytes <= MAX_WHEEL_BYTES)) || die "$wheel has $bytes bytes; the limit is $MAX_WHEEL_BYTES"
  wc -c "$ROOT"/dist/lampo-*
}

# Runs a command in the root CHROOTS/$1, whose /check is CHROOTS/check. The further paths in MOUNTS
# appear where they are outside. The mounts end with the command.
in_root() {
  # shellcheck disable=SC2016
  unshare --mount bash -ec '
    root=$1/$2
    mkdir -p "$root/check" && mount --bind "$1/check" "$root/check"
    for path in /proc /dev $3; do
      if [[ -d $path ]]; then mkdir -p "$root$path"; else install -D /dev/null "$root$path"; fi
      mount --rbind "$path" "$root$path"
    done
    exec chroot "$root" env -i -C /check HOME=/root LANG=C.UTF-8 PATH=/usr/sbin:/usr/bin \
      PIP_NO_INDEX=1 PIP_FIND_LINKS=/check/wheels "${@:4}"' - "$CHROOTS" "$1" "${MOUNTS:-}" "${@:2}"
}

# Makes CHROOTS/bare, which has only Python, and CHROOTS/build, which adds what docs/building.md lists.
make_roots() {
  local packages unwanted
  if [[ ! -e $CHROOTS/bare/complete ]]; then
    step "Installing a minimal Debian in $CHROOTS/bare"
    # shellcheck source=/dev/null
    debootstrap --variant=minbase --include=python3,python3-venv \
      "$(source /etc/os-release && echo "$VERSION_CODENAME")" "$CHROOTS/bare" >&2
    touch "$CHROOTS/bare/complete"
  fi
  # Debian cannot do without zlib, so its copy in the wheel is not put to the test.
  unwanted=$(in_root bare dpkg-query --show |
    grep -E -e '-dev\b|^lib(hwy|re2|utf8proc|jpeg|png|tiff|webp|openjp2)' || true)
  [[ -z $unwanted ]] || die "$CHROOTS/bare is not bare: $unwanted"

  step "Installing the documented build packages in $CHROOTS/build"
  [[ -d $CHROOTS/build ]] || cp -a "$CHROOTS/bare" "$CHROOTS/build"
  read -ra packages < <(sed -n '/^sudo apt-get install/,/^```/p' "$ROOT/docs/building.md" |
    sed 's/^sudo apt-get install//; s/[\\`]//g' | xargs)
  in_root build apt-get update >&2
  in_root build env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    "${packages[@]}" ccache >&2
}

# Fills CHROOTS/check with all that the roots are given, so that pip needs no network in them.
gather_inputs() {
  local check="$CHROOTS/check"
  cp "$ROOT"/dist/lampo-* "$check"
  git clone --quiet --bare --single-branch "$ROOT" "$check/lampo.git"
  (cd "$ROOT" && cp -r --parents README.md examples scripts/try_install.py "$check")
  "$VENV/bin/python" -m pip download --quiet --dest "$check/wheels" \
    -r "$VENV/build.requirements" >&2
  step "Building a plugin"
  "${CXX:-c++}" -std=c++20 -shared -fPIC -fvisibility=hidden -DFMT_HEADER_ONLY=1 -I "$ROOT/src" \
    "$ROOT/examples/plugin/running_median.cc" -o "$check/plugin.so"
}

# Installs $3 into the empty environment $2 in the root $1, and tries that in the bare root.
check_install() {
  local cache
  cache=$(ccache --get-config cache_dir)
  step "Installing $3 in $CHROOTS/$1"
  set_cached_build /tmp
  in_root "$1" python3 -m venv "$2"
  MOUNTS="$cache ${LAMPO_CHECK_MOUNTS:-}" in_root "$1" env "${CACHED_BUILD[@]}" \
    "CCACHE_DIR=$cache" "CCACHE_MAXSIZE=$(ccache --get-config max_size)" \
    "CCACHE_PREFIX=${CCACHE_PREFIX:-}" "$2/bin/pip" install --no-cache-dir "$3" >&2
  in_root bare "/check/$2/bin/python" scripts/try_install.py /check/plugin.so
}

check_distributions() {
  ((EUID == 0)) || die "the check uses chroot, so it must run as root"
  install_packages debootstrap
  mkdir -p "$1"
  CHROOTS=$(cd "$1" && pwd)
  [[ -d $CHROOTS/bare || -z $(ls -A "$CHROOTS") ]] || die "$CHROOTS is neither empty nor from a check"
  rm -rf "$CHROOTS/check"
  mkdir "$CHROOTS/check"
  make_roots
  gather_inputs
  check_install bare from-wheel "$(basename "$ROOT"/dist/lampo-*.whl)"
  check_install build from-sdist "$(basename "$ROOT"/dist/lampo-*.tar.gz)"
  check_install build from-git git+file:///check/lampo.git
}

command_package() {
  if (($# > 2)) || [[ ${1:---check} != --check ]]; then die "usage: ./dev package [--check [FOLDER]]"; fi
  install_build_tools git
  create_venv
  install_python_group build
  install_python_group package
  write_distributions
  if (($# > 0)); then check_distributions "${2:-$ROOT/build/roots}"; fi
}
