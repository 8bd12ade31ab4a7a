#!/bin/sh
# usage: check-package.sh [archive|libc|subproject|windows|clang_cl]...
# Builds spvmend from its source archive in each way that we ship it, with warnings as errors.
#   archive     installs it, deletes the sources, and builds clients through pkg-config and CMake
#   libc        VALIDATOR=0, with clang, on a machine that has no CMake
#   subproject  within another CMake project, through FetchContent, with Ninja
#   windows     make dist-windows, run under Wine
#   clang_cl    CMake with Visual Studio's rules, run under Wine
# .ci/run lists the Debian packages that it needs. Only the first is optimized, so comparing what
# they write also shows that optimization changes no byte.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MAKEFLAGS
cp "$root/test/corpus/built/debug/counter-local.spv" raw.spv
cp -R "$root/test/package/consumer" .
cp "$root/examples/embed.c" raw.spv consumer
export WINEPREFIX="$work/wine" WINEDEBUG=-all LC_ALL=C.UTF-8

fail() {
    echo "check-package: $*" >&2
    exit 1
}

unpack() {
    mkdir "$1"
    tar -xzf dist/spvmend-*.tar.gz -C "$1" --strip-components=1
}

# build FOLDER MAKE_ARGUMENT...
build() {
    folder=$1
    shift
    unpack "$folder"
    make -s -C "$folder" -j"$(nproc)" CFLAGS=-Werror CXXFLAGS=-Werror "$@" >/dev/null
}

main_job() {
    "$@" --legalize-hlsl --descriptor-heap -O
}

# Every build must write the same bytes as the first one did.
expect_usual() {
    [ -f usual.spv ] || cp "$1" usual.spv
    cmp "$1" usual.spv
    ! cmp -s "$1" raw.spv || fail "$1 is its input, unchanged"
    rm "$1"
}

expect_only_api() {
    for symbols in "$(nm -g --defined-only "$1/libspvmend.a")" \
        "$(nm -D --defined-only "$1/libspvmend.so")"; do
        echo "$symbols" | grep -q ' spvmend_run$' || fail "a library in $1 lacks spvmend_run"
        ! echo "$symbols" | grep ' [A-Za-z] ' | grep -v ' spvmend_' || fail "too much is exported"
    done
    ! nm -D -u "$1/libspvmend.so" | grep -Ew 'exit|_exit|abort|stdout|stderr|puts|printf|fopen' ||
        fail "the library may print, exit or open files"
}

expect_notices() {
    for notice in NOTICES.txt Apache-2.0.txt; do
        cmp "$1/share/doc/spvmend/$notice" "$root/packaging/notices/$notice"
    done
}

# expect_consumer BINARY_FOLDER [CLIENT...] tries what test/package/consumer has built.
expect_consumer() {
    built=$1
    shift
    expect_usual "$built/shaders/shader.spv"
    for client in "$built/shared" "$built/static" "$@"; do
        "$client" raw.spv out.spv | cmp - "$built/shaders/report.json"
        expect_usual out.spv
    done
}

check_archive() {
    build 'source tree' install DESTDIR="$work/stage" PREFIX=/opt/spvmend
    cp -R stage installed
    make -s -C 'source tree' uninstall DESTDIR="$work/stage" PREFIX=/opt/spvmend
    [ -z "$(find stage ! -type d)" ] || fail "make uninstall leaves files behind"
    rm -rf 'source tree'

    prefix=$work/installed/opt/spvmend
    main_job "$prefix/bin/spvmend" raw.spv -o out.spv
    expect_usual out.spv
    "$prefix/bin/spvmend" --emit-text raw.spv --skip-validation -o - | grep -q OpEntryPoint
    "$prefix/bin/spvmend-reduce" --version >/dev/null
    expect_only_api "$prefix/lib"
    expect_notices "$prefix"
    grep -q 'heap\\-counters' "$prefix/share/man/man1/spvmend.1"

    export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
    # shellcheck disable=SC2046 # pkg-config prints several words
    {
        cc consumer/embed.c $(pkg-config --cflags --libs spvmend) -Wl,-rpath,"$prefix/lib" -o shared
        cc consumer/embed.c "$prefix/lib/libspvmend.a" -Wl,--as-needed \
            $(pkg-config --static --cflags --libs spvmend) -o static
    }
    cmake -S consumer -B cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build cmake >/dev/null
    expect_consumer cmake ./shared ./static

    # This validator knows no descriptor heaps, so it would refuse the client's module.
    "$root/scripts/conda-install.sh" "$work/old" spirv-tools=2024.3 2>old.log || fail "$(cat old.log)"
    for client in ./shared ./static; do
        LD_PRELOAD="$work/old/lib/libSPIRV-Tools-shared.so" "$client" raw.spv out.spv >/dev/null
        expect_usual out.spv
    done
}

check_libc() {
    mkdir no-cmake
    ln -s /bin/false no-cmake/cmake
    (PATH="$work/no-cmake:$PATH" && build libc OPT=-O0 VALIDATOR=0 CC=clang CXX=false DEPS="$work/bare")
    [ -x bare/cmake/bin/cmake ] || fail "make does not fetch CMake"
    [ ! -d bare/tools ] || fail "VALIDATOR=0 fetches SPIRV-Tools"
    main_job libc/build/spvmend raw.spv -o out.spv
    expect_usual out.spv
    expect_only_api libc/build
    ! ldd libc/build/libspvmend.so | grep -e SPIRV -e c++ || fail "VALIDATOR=0 needs more than libc"
    libc/build/spvmend --version | grep -q 'Without SPIRV-Tools'
    echo OpCapability Shader | libc/build/spvmend -o out.spv 2>&1 | grep -q 'VALIDATOR=0'
}

check_subproject() {
    unpack 'sub project'
    cmake -S consumer -B parent -G Ninja -DSPVMEND_SOURCE="$work/sub project" \
        -DSPVMEND_DEPS="$work/deps" >/dev/null
    cmake --build parent >parent.log || fail "$(cat parent.log)"
    expect_consumer parent
    cmake --install parent --prefix parent-prefix >/dev/null
    [ ! -d parent-prefix ] || fail "spvmend joins its parent's installation unasked"
}

# shellcheck source=test/package/under-wine.sh
. "$root/test/package/under-wine.sh"

check_windows() {
    build windows dist-windows OPT=-O0 DEPS="$work/deps"
    unzip -q windows/build/spvmend-*-windows-x64.zip
    mv spvmend-*-windows-x64 'прог раммы'
    expect_notices 'прог раммы'
    try_under_wine 'прог раммы/bin' windows/build/windows/generated/khronos

    cp 'прог раммы'/bin/*.dll .
    for library in libspvmend.a libspvmend.dll.a; do
        x86_64-w64-mingw32-gcc -I'прог раммы/include' "$root/examples/embed.c" \
            "прог раммы/lib/$library" -o embed.exe
        VULKAN_SDK=$sdk wine embed.exe raw.spv out.spv >/dev/null 2>said.log
        expect_usual out.spv
        ! grep not-validated said.log || fail "$library does not find the Vulkan SDK"
    done
    wineserver --wait
}

check_clang_cl() {
    unpack clang-cl
    cmake -S clang-cl -B clang-cl/build -G Ninja --toolchain "$root/test/package/clang-cl.cmake" \
        -DSPVMEND_DEPS="$work/deps" -DCMAKE_C_FLAGS_RELEASE=/Od >/dev/null
    cmake --build clang-cl/build >clang-cl.log || fail "$(grep -v '^\[' clang-cl.log)"
    try_under_wine clang-cl/build clang-cl/build/generated/khronos
    wineserver --wait
}

make -s -C "$root" dist BUILD="$work/dist"
[ $# -gt 0 ] || set -- archive libc subproject windows clang_cl
for check; do
    echo "check-package: $check"
    "check_$check"
done
