"""Kernels and their launches."""

from __future__ import annotations

from . import _native
from ._deduction import deduced_name
from ._errors import ArgumentError
from ._options import count, text, texts

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from pathlib import Path
    from typing import Any

    from typing_extensions import Unpack

    from ._deduction import ArgumentTypes, Template
    from ._module import Module
    from ._program import Program
    from ._torch import CustomOp
    from ._types import LaunchOptions, Shape, StrPath

    # A function and its arguments, which make an object again in another process.
    Recipe = tuple[Callable[..., Any], tuple[Any, ...]]
    # The arguments of one call of `_native.Kernel.specialize`.
    Constants = tuple[list[str], bool, int]


class Kernel(_native.Launcher):
    """A kernel from `Program.kernel`. Calling it checks the arguments, and queues it on the GPU.

        kernel(*args, grid=..., block=...)
        kernel(*args, problem=...)

    The arguments are arrays of PyTorch, CuPy, JAX or any framework with DLPack; numbers; NumPy's structured
    values; and None for a null pointer. It runs on the arrays' device, and on their framework's current stream.

    grid, block, cluster: an integer, or up to three as (x, y, z).
    problem: the threads to cover, in place of `grid`. With no `block`, occupancy chooses one.
    shared: the bytes of dynamic shared memory.
    stream: a stream of any framework, or its handle, in place of the current one.
    cooperative, dependent, priority, shared_carveout: CUDA's launch attributes of these names.
    """

    def __init__(self, program: Program, recipe: Recipe, code: _native.Kernel | None,
                 templates: Sequence[Template] = (), constants: Sequence[Constants] = ()) -> None:
        super().__init__(code)
        self._program = program
        self._recipe = recipe
        self._code = code
        self._templates = templates
        self._constants = constants

    if TYPE_CHECKING:
        def __call__(self, *args: Any, **options: Unpack[LaunchOptions]) -> None: ...

    @property
    def name(self) -> str:
        """As in "fill<float, 7>". A template whose arguments are deduced at each launch has none in its name."""
        return self._code.info.name if self._code else self._templates[0].name

    @property
    def info(self) -> _native.KernelInfo:
        """Its parameters, resources and PTX."""
        return self._compiled().info

    def prepare(self, *args: Any, **options: Unpack[LaunchOptions]) -> Launch:
        """Takes what a call takes, and checks it, but queues nothing. The result is for tuning and capturing."""
        launch = Launch(self, args, options)
        launch._bind()
        return launch

    def specialize(self, *names: str | Iterable[str], wait: bool = True, max_variants: int = 64) -> Kernel:
        """A kernel that is called like this one, and runs code in which these arguments are constants.

        Each new set of values is compiled when it is launched. "blockDim" names the block's shape. Unless a launch
        is to `wait` for that compile, it runs this kernel meanwhile. One set more than `max_variants` is an error.
        """
        flat = [name for given in names for name in texts("specialize", given)]
        return self._with_constants((flat, bool(wait), count("max_variants", max_variants, 1)))

    def custom_op(self, name: str | None = None) -> CustomOp:
        """The kernel as a PyTorch custom op, for `torch.compile`. It mutates the pointers that are not const.

        The result is called like the kernel. `name` is as in "mylib::axpy", and by default a new one.
        """
        from ._torch import CustomOp

        return CustomOp(self, name)

    def module(self) -> Module:
        """The module that holds its code and its variables."""
        from ._module import Module

        return Module(self._program, (Kernel.module, (self,)), self._compiled().module())

    def load(self) -> None:
        """Loads the code on the current GPU now, and not at the first launch. A load waits for running kernels."""
        self._compiled().load()

    def occupancy(self, block: Shape, shared: int = 0) -> _native.Occupancy:
        """How well such blocks, with so much dynamic shared memory, fill a multiprocessor."""
        return self._compiled().occupancy(block, count("shared", shared))

    def suggested_block_size(self, shared: int = 0) -> int:
        """The largest block that gives the highest occupancy."""
        return self._compiled().suggested_block_size(count("shared", shared))

    def __repr__(self) -> str:
        return f"<cukiln.Kernel {self.name}>"

    def __reduce__(self) -> Recipe:
        return self._recipe

    def __deepcopy__(self, memo: object) -> Kernel:
        return self

    def _compiled(self) -> _native.Kernel:
        if self._code is None:
            raise ArgumentError(f"{self.name} is a template whose arguments are deduced at each launch; "
                                "for one kernel of it, pass them to Program.kernel")
        return self._code

    def _with_constants(self, constants: Constants) -> Kernel:
        code = self._code.specialize(*constants) if self._code else None
        recipe = Kernel._with_constants, (self, constants)
        return Kernel(self._program, recipe, code, self._templates, (*self._constants, constants))

    # The native module calls these two.

    def _instantiate(self, types: ArgumentTypes) -> _native.Kernel:
        code = self._program._compile(deduced_name(self._templates, types), [it[1] for it in types])
        for constants in self._constants:
            code = code.specialize(*constants)
        return code

    def _describe_param(self, position: int) -> str:
        """The start of an error's message, which goes on with "got"."""
        params = self._code.info.params if self._code else self._templates[0].params
        name = params[position].name if position < len(params) else ""
        label = f"parameter {repr(name) if name else position} of {self.name}"
        return f"{label} is '{self.info.params[position].type}', but" if self._code and position < len(params) else label


class Launch:
    """A call of a kernel that `Kernel.prepare` has checked. Calling it makes the launch. It keeps its arrays alive."""

    def __init__(self, kernel: Kernel, args: tuple[Any, ...], options: LaunchOptions) -> None:
        self.kernel = kernel
        self.args = args
        self.options = options

    def __call__(self) -> None:
        self.kernel(*self.args, **self.options)

    def capture(self, dir: StrPath | None = None, *, max_bytes: int | None = None) -> Path | None:
        """Makes the launch, waits for it, and writes it with its arrays as a job for the `cukiln` command.

        It returns the job's path. If none can be written, the kernel still runs, the reason is logged, and it
        returns None. `dir` is by default CUKILN_CAPTURE_DIR, or the working directory.
        """
        return self._bind().capture(text("dir", dir), None if max_bytes is None else count("max_bytes", max_bytes))

    def __repr__(self) -> str:
        return f"<cukiln.Launch of {self.kernel.name} with {self.options}>"

    def _bind(self, usual_stream: int | None = None) -> _native.BoundLaunch:
        options: dict[str, Any] = {**self.options}
        if options.get("stream") is None:
            options["stream"] = usual_stream
        return _native.bind(self.kernel, (*self.args, *options.values()), tuple(options))
