#!/bin/sh
# usage: mend-all.sh INPUT_FOLDER OUTPUT_FOLDER [OPTION FOR GNU PARALLEL...]
#
# Runs the main job on every .spv file under INPUT_FOLDER, and mirrors the tree in OUTPUT_FOLDER.
# Both are relative to the current folder. To spread the work over machines that have spvmend on
# PATH, add `--sshlogin :,host1,host2`, where `:` is this one. They need no shared file system:
# GNU parallel sends each input, fetches its result, and then removes both from the host.
set -eu
input=$1 output=$2
shift 2

# Each job gets three arguments: the two folders, and a module's path within them.
find "$input" -type f -name '*.spv' -printf '%P\0' |
    parallel --null --transferfile '{1}/{3}' --return '{2}/{3}' --cleanup "$@" \
        'mkdir -p {2}/{3//} && spvmend --legalize-hlsl --descriptor-heap -O {1}/{3} -o {2}/{3}' \
        ::: "$input" ::: "$output" :::: -
