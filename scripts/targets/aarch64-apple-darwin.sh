# Sourced by scripts/cross. Zig compiles the C and links: it carries macOS's C headers and the list of its C library.

has zig || use_conda_tools zig
export {CC_aarch64_apple_darwin,CARGO_TARGET_AARCH64_APPLE_DARWIN_LINKER}=$PWD/scripts/targets/macos-cc
export ZIG_GLOBAL_CACHE_DIR=$cache/zig
# Otherwise rustc and the cc crate would ask Xcode for the SDK.
export SDKROOT=$cache/macos-stubs

# The frameworks that check TLS certificates come only with Apple's SDK. These stubs have macOS load them, and list no
# symbols: those are looked up when the program starts.
for name in CoreFoundation Security; do
  mkdir -p "$SDKROOT/$name.framework"
  cat >"$SDKROOT/$name.framework/$name.tbd" <<END
--- !tapi-tbd
tbd-version: 4
targets: [ arm64-macos ]
install-name: '/System/Library/Frameworks/$name.framework/Versions/A/$name'
...
END
done

add_to_conda() {
  cp -R "$tools/lib/rustlib/$platform" "$cache/toolchain/lib/rustlib"
}
