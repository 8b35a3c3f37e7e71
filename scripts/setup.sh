# shellcheck shell=bash
# Installs what ./dev needs and drives CMake. ROOT is the checkout. Progress goes to standard error.

VENV="$ROOT/.venv"
BUILD_PACKAGES=(g++ cmake ninja-build ccache libhwy-dev libfmt-dev libcli11-dev nlohmann-json3-dev
  zlib1g-dev libre2-dev libutf8proc-dev libjpeg-dev libpng-dev libtiff-dev libwebp-dev
  libopenjp2-7-dev)

# With paths made relative, the presets and other checkouts share one cache.
export CCACHE_BASEDIR="${CCACHE_BASEDIR:-$ROOT}" CCACHE_NOHASHDIR=1
# onnxruntime, the peer in tests and benchmarks, would report its use over the network.
export ORT_DISABLE_TELEMETRY=1

step() { printf '\n==> %s\n' "$*" >&2; }

die() {
  printf 'dev: %s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

job_count() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# Runs a command. The sanitizers need fixed addresses, which a widely randomised layout may have taken.
with_fixed_addresses() {
  if setarch -R true 2>/dev/null; then setarch -R "$@"; else "$@"; fi
}

# Installs the missing ones among these Debian packages, or says what is needed where it cannot.
install_packages() {
  local package missing=() as_root=()
  if ! has apt-get || ! has dpkg-query; then
    step "This is not Debian or Ubuntu. If a step fails, install your system's versions of: $*"
    return
  fi
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed\ * ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    has sudo || die "run this as root, then try again: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  step "Installing ${missing[*]}"
  # One unreachable repository fails the update, but need not stop the installation.
  "${as_root[@]}" apt-get update >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    "${missing[@]}" >&2 || die "could not install ${missing[*]}"
}

# Any arguments are further packages.
install_build_tools() {
  install_packages "${BUILD_PACKAGES[@]}" "$@"
  has cmake || die "CMake 3.22 or newer is needed"
  has ninja || die "Ninja is needed"
  has "${CXX:-c++}" || die "a C++20 compiler is needed: GCC 12, Clang 14, or newer"
}

python_is_complete() {
  "$1" -c 'import ensurepip, os, sys, sysconfig
header = os.path.join(sysconfig.get_path("include"), "Python.h")
sys.exit(sys.version_info < (3, 11) or not os.path.exists(header))' 2>/dev/null
}

create_venv() {
  local python=${PYTHON:-python3}
  if python_is_complete "$VENV/bin/python" && [[ -x $VENV/bin/pip ]]; then return; fi
  if ! python_is_complete "$python"; then
    install_packages python3 python3-venv python3-dev
    python=${PYTHON:-/usr/bin/python3}
    python_is_complete "$python" ||
      die "Python 3.11 or newer, with venv and its headers, is needed; name one in \$PYTHON"
  fi
  step "Creating the Python environment .venv"
  "$python" -m venv --clear "$VENV"
}

# Installs one list of pyproject.toml: `build` (with the run-time needs), or an optional group.
install_python_group() {
  local wanted stamp="$VENV/$1.requirements"
  wanted=$("$VENV/bin/python" - "$ROOT/pyproject.toml" "$1" <<'EOF'
import pathlib, sys, tomllib
config = tomllib.loads(pathlib.Path(sys.argv[1]).read_text(encoding="utf-8"))
groups = config["project"]["optional-dependencies"]
groups["build"] = config["build-system"]["requires"] + config["project"]["dependencies"]
print(*groups[sys.argv[2]], sep="\n")
EOF
  )
  if [[ -f $stamp && $(<"$stamp") == "$wanted" ]]; then return; fi
  step "Installing the Python packages for: $1"
  printf '%s\n' "$wanted" >"$stamp.new"
  "$VENV/bin/python" -m pip install -r "$stamp.new" >&2
  mv "$stamp.new" "$stamp"
}

# The release of onnx whose own tests run on lampo.onnx, and what those import. It has a folder to
# itself, since the other tests use a newer one.
install_onnx_suite() {
  local folder="$ROOT/.cache/onnx-suite" wanted=(onnx==1.22.0 parameterized==0.9.0)
  if [[ -f $folder/requirements && $(<"$folder/requirements") == "${wanted[*]}" ]]; then return; fi
  step "Installing ${wanted[*]} in .cache/onnx-suite"
  rm -rf "$folder"
  "$VENV/bin/python" -m pip install --no-deps --no-compile --target "$folder" "${wanted[@]}" >&2
  printf '%s\n' "${wanted[*]}" >"$folder/requirements"
}

# Takes a preset and further CMake options, and does nothing if they are as last time.
configure() {
  local folder="$ROOT/build/$1" options=(--preset "$@" "-DLAMPO_WERROR=${CI:-OFF}")
  if has ccache; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  if [[ -f $folder/options && $(<"$folder/options") == "$ROOT ${options[*]}" ]]; then return; fi
  step "Configuring build/$1"
  rm -f "$folder/CMakeCache.txt"
  (cd "$ROOT" && cmake "${options[@]}" >&2)
  printf '%s\n' "$ROOT ${options[*]}" >"$folder/options"
}

# Any arguments are further packages.
configure_with_tests() {
  install_build_tools git ca-certificates libgtest-dev libgmock-dev "$@"
  create_venv
  install_python_group build
  configure test -DLAMPO_BUILD_PYTHON=ON "-DPython_EXECUTABLE=$VENV/bin/python"
}

# Takes a preset and, optionally, one target.
build() {
  step "Building"
  cmake --build "$ROOT/build/$1" --target "${2:-all}" --parallel "$(job_count)" >&2
}

# PyTorch is needed only to export the models, once, and gets an environment of its own.
install_pytorch() {
  local prefix=$1 conda
  step "Installing PyTorch, to export the benchmark's models"
  rm -rf "$prefix"
  for conda in micromamba mamba conda; do
    has "$conda" || continue
    "$conda" create -y -p "$prefix" --override-channels -c conda-forge \
      python=3.11 pytorch-cpu torchvision transformers onnx >&2
    return
  done
  "$VENV/bin/python" -m venv "$prefix"
  # PyPI's build carries several GB of CUDA libraries, so the CPU build is tried first.
  "$prefix/bin/pip" install --retries 1 --index-url https://download.pytorch.org/whl/cpu \
    torch torchvision >&2 || true
  "$prefix/bin/pip" install torch torchvision transformers onnx >&2
}

need_pytorch() {
  local prefix="$ROOT/.cache/pytorch"
  "$prefix/bin/python" -c 'import onnx, torchvision, transformers' 2>/dev/null ||
    install_pytorch "$prefix"
}

# Takes the options of bench/export.py.
export_models() {
  local prefix="$ROOT/.cache/pytorch"
  # With every model in the cache, this succeeds without PyTorch.
  if "$VENV/bin/python" "$ROOT/bench/export.py" "$@" >/dev/null 2>&1; then return; fi
  need_pytorch
  if [[ ${1:-} == --dynamo ]] && ! "$prefix/bin/python" -c 'import onnxscript' 2>/dev/null; then
    "$prefix/bin/python" -m pip install onnxscript >&2
  fi
  step "Exporting the benchmark's models to .cache"
  "$prefix/bin/python" "$ROOT/bench/export.py" "$@" >&2
}

# Pretrained decoders and quantised models, from the Hugging Face hub: 3 GB in .cache/hub.
export_hub_models() {
  local genai="$ROOT/.cache/genai"
  # With every decoder in the cache, this succeeds without PyTorch.
  if ! "$VENV/bin/python" "$ROOT/bench/export_decoders.py" >/dev/null 2>&1; then
    need_pytorch
    step "Exporting the pretrained decoders to .cache/hub"
    # For its model builder, which runs on PyTorch's Python.
    [[ -d $genai ]] || "$ROOT/.cache/pytorch/bin/python" -m pip install --no-deps --target "$genai" \
      onnxruntime-genai==0.18.0 onnxruntime onnx_ir >&2 || return
    "$ROOT/.cache/pytorch/bin/python" "$ROOT/bench/export_decoders.py" >&2 || return
  fi
  "$VENV/bin/python" "$ROOT/bench/export_hub.py" >&2
}

# Takes the options of bench/compare.py, and exports what the suites among them need.
export_benchmark_models() {
  local words=" ${*//=/ } "
  export_models
  if [[ $words =~ \ (int8|decoding)\  ]]; then
    export_hub_models
  elif [[ ! $words =~ \ --(suite|cache|batch|tokens)\ |\.onnx\  ]]; then
    export_hub_models || step "The hub's models could not all be had; measuring the others"
  fi
  if [[ $words =~ \ (dynamo|others)\  ]]; then export_models --dynamo; fi
  if [[ $words =~ \ (further|others)\  ]]; then export_models --further; fi
}
