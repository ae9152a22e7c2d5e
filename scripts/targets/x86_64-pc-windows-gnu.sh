# Sourced by scripts/cross. MinGW compiles the C and links.

use_debian_packages x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32

# conda-forge has no standard library for this target, so it is built from source, once.
add_to_conda() {
  local crate
  crate=$(mktemp -d)
  cargo init --quiet --lib --vcs none --name empty "$crate"
  RUSTC_BOOTSTRAP=1 RUSTC=$tools/bin/rustc cargo build --release -Zbuild-std=std,panic_abort --target "$platform" \
    --config profile.release.opt-level=1 --manifest-path "$crate/Cargo.toml" --target-dir "$crate/target"
  mkdir -p "$libraries"
  cp "$crate/target/$platform/release/deps"/*.{rlib,rmeta} "$libraries"
  rm -rf "$crate"
}
