# shellcheck shell=sh disable=SC2154 # scripts/check-package.sh reads this, and sets root and work
# Tries a Windows build, with spaces and letters beyond ASCII in every path.

sdk="Z:$work/Vulkan СДК"

# says STATUS PATTERN COMMAND...
says() {
    wanted=$1 pattern=$2 status=0
    shift 2
    "$@" >said.log 2>&1 || status=$?
    if [ "$status" != "$wanted" ] || ! grep -q -e "$pattern" said.log; then
        fail "$* exits $status, and says: $(cat said.log)"
    fi
}

# build_stand_ins SPIRV_TOOLS_INCLUDE_FOLDER
build_stand_ins() {
    mkdir -p 'Vulkan СДК/Bin'
    tools=$root/test/package/stand_in_tools.c
    {
        echo EXPORTS
        grep -o 'spv[A-Z][A-Za-z0-9]*' "$root/src/tools/bridge/spirv_tools.h" | while read -r name; do
            if grep -q "$name(" "$tools"; then echo "$name"; else echo "$name=do_nothing"; fi
        done
    } >tools.def
    x86_64-w64-mingw32-gcc -shared -I"$1" "$tools" tools.def -o 'Vulkan СДК/Bin/SPIRV-Tools-shared.dll'
    x86_64-w64-mingw32-gcc -municode "$root/test/package/stand_in_dxc.c" -o 'Vulkan СДК/Bin/dxc.exe'
}

try_files() {
    main_job wine "$bin/spvmend.exe" 'шейдеры\深 い\é.spv' -o 'ü.spv'
    expect_usual 'ü.spv'
    main_job wine "$bin/spvmend.exe" -o - <raw.spv | cat >out.spv
    expect_usual out.spv
    main_job wine "$bin/spvmend.exe" --jobs=2 --output-dir='готово' 'шейдеры' --heap-report=NUL
    expect_usual 'готово/深 い/é.spv'
    expect_usual 'готово/other.spv'

    says 0 '' wine "$bin/spvmend-reduce.exe" 'шейдеры/深 い/é.spv' -o 'малый.spv' --step-limit=25 \
        --prints='unknown flag' -- "$bin/spvmend.exe" --oops
    [ "$(wc -c <'малый.spv')" -lt "$(wc -c <raw.spv)" ] || fail "nothing was reduced"
}

try_validator() {
    set -- wine "$bin/spvmend.exe" raw.spv -o out.spv
    says 0 'no SPIRV-Tools-shared.dll.*not-validated' env -u VULKAN_SDK "$@"
    says 0 'is older than.*not-validated' env STAND_IN=old "$@"
    rm out.spv
    says 1 'the stand-in objects' env STAND_IN=reject "$@"
    says 1 'stopped on an exception' env STAND_IN=throw "$@"
    [ ! -e out.spv ] || fail "a module that the validator refused was written"

    echo OpCapability Shader >'тек ст.spvasm'
    set -- wine "$bin/spvmend.exe" 'тек ст.spvasm' --emit-text -o -
    says 0 "the stand-in's listing" "$@"
    says 1 no-spirv-tools env -u VULKAN_SDK "$@"

    cp 'Vulkan СДК/Bin/SPIRV-Tools-shared.dll' "$bin"
    says 0 'SPIRV-Tools stand-in' env -u VULKAN_SDK wine "$bin/spvmend.exe" --version
    rm "$bin/SPIRV-Tools-shared.dll"
}

try_dxc() {
    mkdir -p 'исход ники'
    : >'исход ники/深 é.hlsl'
    cp raw.spv 'исход ники/深 é.spv'
    set -- wine "$bin/spvmend-dxc.exe" -spirv -T cs_6_6 \
        -fspv-target-env=vulkan1.3 -fspv-use-descriptor-heap
    "$@" 'исход ники\深 é.hlsl' /Fo 'исход ники\ü out.spv'
    [ -f usual-dxc.spv ] || cp 'исход ники/ü out.spv' usual-dxc.spv
    cmp 'исход ники/ü out.spv' usual-dxc.spv
    grep -q SPV_EXT_descriptor_heap usual-dxc.spv || fail "spvmend-dxc gives no native heaps"

    status=0
    "$@" 'исход ники\absent.hlsl' -Fo out.spv || status=$?
    [ "$status" = 5 ] || fail "DXC's exit status became $status"
}

# try_under_wine BIN_FOLDER SPIRV_TOOLS_INCLUDE_FOLDER
try_under_wine() (
    bin=$1
    build_stand_ins "$2"
    mkdir -p 'шейдеры/深 い'
    cp raw.spv 'шейдеры/深 い/é.spv'
    cp raw.spv 'шейдеры/other.spv'
    export VULKAN_SDK="$sdk"
    try_files
    try_validator
    try_dxc
)
