#!/bin/sh
# usage: find-test-tools.sh PRIVATE_PREFIX PACKAGE...
# Installs the packages into PRIVATE_PREFIX, unless the system's tools all know descriptor heaps.
set -eu
private=$1
shift

compiles() {
    printf '%s\n' "$@" | ${CC:-cc} ${VULKAN_SDK:+"-I$VULKAN_SDK/include"} -fsyntax-only -x c -
}

system_will_do() {
    compiles '#include <check.h>' '#include <json-c/json.h>' '#include <vulkan/vulkan.h>' \
        'VkBindHeapInfoEXT heap;' &&
        echo 'OpCapability DescriptorHeapEXT' | spirv-as - -o /dev/null &&
        printf '#version 460\n#extension GL_EXT_descriptor_heap : require\nvoid main() {}\n' |
        glslang --stdin -S comp -V --target-env vulkan1.3 -o /dev/null &&
        VK_LOADER_DRIVERS_SELECT='lvp*' vulkaninfo | grep VK_EXT_descriptor_heap
}

if [ "$(cat "$private/packages" 2>/dev/null)" != "$*" ] && ! system_will_do >/dev/null 2>&1; then
    "$(dirname "$0")/conda-install.sh" "$private" "$@"
    echo "$*" >"$private/packages"
fi
