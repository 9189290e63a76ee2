"""The kernels of this folder that can be built with a mistake, and where each must be reported."""

import json
import re
from pathlib import Path

from harness import array, launch

FOLDER = Path(__file__).resolve().parent / "kernels"
BUFFERS = {"out": array("int32", 1024), "in": array("int32", 1024, init="i")}
MARK = re.compile(r"// (out-of-bounds|write-conflict|uninitialized-read) ([\w:]+)(?:, for (\w+))?$")


def marks_in(name):
    """For each kernel, the kind, buffer and line of its finding."""
    kernel, kernels, marks = None, [], {}
    for number, line in enumerate((FOLDER / name).read_text().splitlines(), 1):
        if declared := re.match(r"__global__ void (?:\w+ )?(\w+)\(", line):
            kernels.append(kernel := declared[1])
        if mark := MARK.search(line):
            marks[mark[3] or kernel] = (mark[1], None if mark[2] == "None" else mark[2], number)
    return {kernel: marks.get(kernel) or marks["all"] for kernel in kernels}


def launch_of(kernel, bug):
    return launch(f"{kernel}<{str(bug).lower()}>", "out", "in", block=64,
                  grid=4 if kernel in ("grid_barrier", "cluster_barrier") else 2, cooperative=kernel == "grid_barrier")


def job_text(name, *launches):
    return json.dumps({"source": str(FOLDER / name), "buffers": BUFFERS, "launches": launches})
