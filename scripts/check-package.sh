#!/bin/sh
# usage: check-package.sh [archive|libc|windows]...
# Builds spvmend from its source archive in each way that we ship it, with warnings as errors.
#   archive  installs it, deletes the sources, and builds clients through pkg-config and CMake
#   libc     VALIDATOR=0, with clang
#   windows  VALIDATOR=0, with mingw-w64, run under Wine
# On Debian it needs: clang cmake pkg-config gcc-mingw-w64-x86-64 wine wine64
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MAKEFLAGS
cp "$root/test/corpus/built/debug/counter-local.spv" raw.spv

fail() {
    echo "check-package: $*" >&2
    exit 1
}

# build FOLDER MAKE_ARGUMENT...
build() {
    folder=$1
    shift
    mkdir "$folder"
    tar -xzf dist/spvmend-*.tar.gz -C "$folder" --strip-components=1
    make -s -C "$folder" -j"$(nproc)" CFLAGS=-Werror CXXFLAGS=-Werror ${OPT:+"OPT=$OPT"} "$@" >/dev/null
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
    grep -q 'heap\\-counters' "$prefix/share/man/man1/spvmend.1"

    cp -R "$root/test/package/consumer" .
    cp "$root/examples/embed.c" raw.spv consumer
    export PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
    # shellcheck disable=SC2046 # pkg-config prints several words
    {
        cc consumer/embed.c $(pkg-config --cflags --libs spvmend) -Wl,-rpath,"$prefix/lib" -o shared
        cc consumer/embed.c "$prefix/lib/libspvmend.a" -Wl,--as-needed \
            $(pkg-config --static --cflags --libs spvmend) -o static
    }
    cmake -S consumer -B cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
    cmake --build cmake >/dev/null
    expect_usual cmake/shaders/shader.spv
    for client in ./shared ./static cmake/shared cmake/static; do
        "$client" raw.spv out.spv | cmp - cmake/shaders/report.json
        expect_usual out.spv
    done
}

check_libc() {
    build libc VALIDATOR=0 CC=clang CXX=false DEPS="$work/deps"
    [ ! -d deps/tools ] || fail "VALIDATOR=0 fetches SPIRV-Tools"
    main_job libc/build/spvmend raw.spv -o out.spv
    expect_usual out.spv
    expect_only_api libc/build
    ! ldd libc/build/libspvmend.so | grep -e SPIRV -e c++ || fail "VALIDATOR=0 needs more than libc"
    libc/build/spvmend --version | grep -q 'Without SPIRV-Tools'
    echo OpCapability Shader | libc/build/spvmend -o out.spv 2>&1 | grep -q 'VALIDATOR=0'
}

check_windows() {
    build windows VALIDATOR=0 CC=x86_64-w64-mingw32-gcc DEPS="$work/deps"
    export WINEPREFIX="$work/wine" WINEDEBUG=-all LC_ALL=C.UTF-8
    cp windows/build/*.exe windows/build/*.dll .
    mkdir -p 'шейдеры/深 い'
    cp raw.spv 'шейдеры/深 い/é.spv'

    main_job wine spvmend.exe 'шейдеры\深 い\é.spv' -o 'ü.spv'
    expect_usual 'ü.spv'
    main_job wine spvmend.exe -o - <raw.spv | cat >out.spv
    expect_usual out.spv
    cp raw.spv 'шейдеры/other.spv'
    main_job wine spvmend.exe --jobs=2 --output-dir='готово' 'шейдеры' --heap-report=NUL
    expect_usual 'готово/深 い/é.spv'
    expect_usual 'готово/other.spv'

    wine spvmend-reduce.exe 'шейдеры/深 い/é.spv' -o 'малый.spv' --step-limit=25 \
        --prints='unknown flag' -- ./spvmend.exe --oops >reduce.log 2>&1 || fail "$(cat reduce.log)"
    [ "$(wc -c <'малый.spv')" -lt "$(wc -c <raw.spv)" ] || fail "nothing was reduced"

    for library in libspvmend.a libspvmend.dll.a; do
        x86_64-w64-mingw32-gcc -Iwindows/include "$root/examples/embed.c" "windows/build/$library" \
            -o embed.exe
        wine embed.exe raw.spv out.spv >/dev/null
        expect_usual out.spv
    done
    wineserver --wait
}

make -s -C "$root" dist BUILD="$work/dist"
[ $# -gt 0 ] || set -- archive libc windows
for check; do
    echo "check-package: $check"
    "check_$check"
done
