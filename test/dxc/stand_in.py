#!/usr/bin/env python3
"""Stands in for DXC, by replaying the module that is stored beside the source.

Each command line is appended to $STAND_IN_LOG. $STAND_IN_STATUS makes it fail: with that exit
status, or by that signal if it is negative.
"""

import json
import os
import struct
import sys
from pathlib import Path

OP_MODULE_PROCESSED = 330
OP_DECORATE = 71


def value_of(option):
    return words[words.index(option) + 1] if option in words else None


def with_record(module):
    """Under -Zi, DXC records its command line ahead of the decorations."""
    text = ("dxc-cl-option: " + " ".join(words)).encode()
    text += bytes(4 - len(text) % 4)
    at = 20
    while (first := struct.unpack_from("<HH", module, at))[0] != OP_DECORATE:
        at += 4 * first[1]
    record = struct.pack("<HH", OP_MODULE_PROCESSED, 1 + len(text) // 4) + text
    return module[:at] + record + module[at:]


words = sys.argv[1:]
with open(os.environ.get("STAND_IN_LOG", os.devnull), "a") as log:
    print(json.dumps(words), file=log)
if status := int(os.environ.get("STAND_IN_STATUS", "0")):
    print("shader.hlsl:3:1: error: as DXC says it", file=sys.stderr, flush=True)
    if status < 0:
        os.kill(os.getpid(), -status)
    sys.exit(status)

source = next((Path(word) for word in words if word.endswith(".hlsl")), None)
if "-Fe" in words:
    Path(value_of("-Fe")).write_text("a warning of DXC's\n")
if "-P" in words and "-Fi" in words:
    text = source.read_text()
    Path(value_of("-Fi")).write_text(text.replace("MARK", "[[vk::combinedImageSampler]]"))
elif "-MF" in words:
    Path(value_of("-MF")).write_text(f"{value_of('-Fo')}: {source}\n")
elif "-spirv" in words and "-fcgl" in words:
    module = source.with_suffix(".spv").read_bytes()
    Path(value_of("-Fo")).write_bytes(with_record(module) if "-Zi" in words else module)
else:
    print("DXC did this by itself")
