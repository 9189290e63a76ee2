"""The library's errors. The native module raises them by their names."""


class Error(Exception):
    """The base of cukiln's errors."""

    __module__ = "cukiln"


class CompileError(Error):
    """A compile or link failed, crashed or passed its limits. The message ends with `log`."""

    __module__ = "cukiln"

    def __init__(self, message: str, log: str = "") -> None:
        super().__init__(message)
        self.log = log


class ArgumentError(Error, ValueError):
    """The caller's input is wrong: a file, an option, a launch's shape or a kernel's argument."""

    __module__ = "cukiln"


class DriverError(Error):
    """The CUDA driver's function `call` gave the CUresult `code`. If it is `sticky`, the context can do no more work."""

    __module__ = "cukiln"

    def __init__(self, message: str, call: str = "", code: int = 0, sticky: bool = False) -> None:
        super().__init__(message)
        self.call = call
        self.code = code
        self.sticky = sticky


class UnavailableError(Error):
    """The work needs a GPU, a driver or NVRTC, and there is none."""

    __module__ = "cukiln"
