# Sourced by the other scripts. It goes to the top of the checkout and puts the build tools on PATH,
# installing what is missing into a cache outside the checkout.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/bashguard
target=${CARGO_TARGET_DIR:-$PWD/target}
conda_rust=1.96.0
export BASHGUARD_MODULE_DIR=$PWD/node-pkg/wasm

fail() {
  echo "error: $*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

has_wasm_target() { has rustc && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; }

use_conda_toolchain() {
  local prefix=$cache/toolchain host
  if [ ! -x "$prefix/bin/wasm-pack" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
      rust=$conda_rust rust-std-wasm32-unknown-unknown=$conda_rust wasm-pack=0.14.0 >&2
  fi
  PATH=$prefix/bin:$PATH
  # Link against the system's C library, not conda's.
  host=$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')
  export "CARGO_TARGET_${host}_LINKER=gcc"
}

# use_debian_packages PROGRAM PACKAGE…: installs the packages where the program is missing.
use_debian_packages() {
  if has "$1"; then return; fi
  [ "$(id -u)" = 0 ] && has apt-get || fail "$1 is needed. On Debian: sudo apt-get install ${*:2}"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${@:2}" >&2
}

use_powershell() {
  PATH=$PATH:$cache/powershell/bin
  if has pwsh; then return; fi
  has micromamba || fail "PowerShell 7 is needed, or micromamba to fetch it."
  micromamba create --yes --quiet --prefix "$cache/powershell" --channel conda-forge powershell=7.6 >&2
}

# use_npm_packages DIRECTORY: installs what its lock file names, unless that is done.
use_npm_packages() {
  has npm || fail "Node.js 20 or newer is needed, with npm."
  if [ ! "$1/node_modules/.package-lock.json" -nt "$1/package-lock.json" ]; then
    (cd "$1" && npm ci --no-audit --no-fund >&2)
  fi
}

if has_wasm_target; then
  :
elif has micromamba; then
  use_conda_toolchain
elif has rustup; then
  rustup target add wasm32-unknown-unknown >&2
else
  fail "Rust is needed, with the wasm32-unknown-unknown target. Install rustup (https://rustup.rs) or micromamba."
fi
PATH=$PATH:$cache/wasm-pack/bin
has wasm-pack || cargo install wasm-pack@0.14.0 --locked --debug --root "$cache/wasm-pack"
