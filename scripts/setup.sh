# Sourced by the other scripts. It goes to the top of the checkout and puts the build tools on PATH,
# installing what is missing into a cache outside the checkout.

set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${XDG_CACHE_HOME:-$HOME/.cache}/bashguard
target=${CARGO_TARGET_DIR:-$PWD/target}
export BASHGUARD_MODULE_DIR=$PWD/node-pkg/wasm

fail() {
  echo "error: $*" >&2
  exit 2
}

has() { command -v "$1" >/dev/null; }

has_wasm_target() { has rustc && [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown)" ]; }

use_conda_toolchain() {
  local prefix=$cache/toolchain host
  if [ ! -x "$prefix/bin/wasm-opt" ]; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge \
      rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0 wasm-pack binaryen >&2
  fi
  PATH=$prefix/bin:$PATH
  # Link against the system's C library, not conda's.
  host=$(rustc --print host-tuple | tr 'a-z-' 'A-Z_')
  export "CARGO_TARGET_${host}_LINKER=gcc"
}

# use_crate PROGRAM CRATE VERSION [cargo install's options]: puts that version of the program on PATH.
use_crate() {
  local root=$cache/$1-$3
  [ -x "$root/bin/$1" ] || CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install "$2@$3" --bin "$1" --root "$root" "${@:4}"
  PATH=$root/bin:$PATH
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
has wasm-pack || use_crate wasm-pack wasm-pack 0.14.0
# The program must be the same version as the library.
use_crate wasm-bindgen wasm-bindgen-cli "$(sed -n 's/^wasm-bindgen = "=\(.*\)"/\1/p' wasm/Cargo.toml)" --no-default-features
