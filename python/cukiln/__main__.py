"""The `cukiln` command, with the NVRTC of this Python environment."""

import os
import signal
import sys

from . import _native, _nvrtc


def main() -> None:
    command = os.path.join(os.path.dirname(_native.__file__), "bin", "cukiln")
    if folder := _nvrtc.folder(_nvrtc.default_cache_dir()):
        os.environ["CUKILN_NVRTC_HINT"] = folder
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execv(command, ["cukiln", *sys.argv[1:]])


if __name__ == "__main__":
    main()
