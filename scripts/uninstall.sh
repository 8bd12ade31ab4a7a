#!/bin/sh
# usage: uninstall.sh PREFIX
# Removes the files that an installation lists as its own, and its folders if they are then empty.
set -eu
list=lib/cmake/spvmend/installed-files.txt

if [ ! -f "$1/$list" ]; then
    echo "Nothing was removed: there is no $1/$list" >&2
    exit
fi
cd "$1"
while IFS= read -r file; do
    rm -f "./$file"
done <"$list"
for folder in lib/spvmend-tools lib/cmake/spvmend share/doc/spvmend; do
    [ ! -d "$folder" ] || find "$folder" -depth -type d -empty -delete
done
