"""A source with its options."""

from __future__ import annotations

import os

from . import _native
from ._deduction import fitting_templates
from ._errors import ArgumentError, CompileError, UnavailableError
from ._jit import Jit, default_jit
from ._kernel import Kernel
from ._module import Module
from ._options import listed, text, texts
from ._spelling import dtype_name, full_name, spell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence
    from typing import Any, TypedDict

    from typing_extensions import Unpack

    from ._types import KernelName, StrPath, TemplateArgument

    class Options(TypedDict, total=False):
        arch: str | tuple[int, int] | None
        defines: Mapping[str, TemplateArgument] | Iterable[str]
        include_dirs: StrPath | Iterable[StrPath]
        options: str | Iterable[str]
        headers: Mapping[str, str]
        link: StrPath | Program | Iterable[StrPath | Program]
        jit: Jit | None


OPTIONS = ("arch", "defines", "include_dirs", "options", "headers", "link", "jit")


class Program:
    """CUDA C++ or PTX with its options. It compiles kernels on demand, and reads each file only once.

    name: what messages call the code.
    arch: as in "sm_90" or "sm_90a", with which it compiles where there is no GPU. By default, each GPU's own.
    defines: macros, as in {"N": 4, "T": torch.float32, "FAST": None}.
    include_dirs: folders of headers.
    options: more of nvcc's options, as in "--use_fast_math".
    headers: text that `#include` finds by its name, before any file.
    link: code to link with: files of source, PTX or binaries, and other programs' sources.
    jit: the caches and workers to use.

    A program that is unpickled is a new one, and reads its files again.
    """

    def __init__(self, code: str | bytes, *, name: str = "program.cu", **options: Unpack[Options]) -> None:
        if not isinstance(code, (str, bytes)):
            raise ArgumentError(f"Program takes the code itself, but got {code!r}; for a file, use Program.from_file")
        self._open(text("name", name), code.encode(errors="surrogateescape") if isinstance(code, str) else code, options, os.getcwd())

    @classmethod
    def from_file(cls, path: StrPath, **options: Unpack[Options]) -> Program:
        """Reads the file now. Its quoted includes are looked up beside it first."""
        program = cls.__new__(cls)
        program._open(os.path.join(os.getcwd(), text("from_file", path)), None, options, os.getcwd())
        return program

    def kernel(self, name: str, /, *args: TemplateArgument, **named: TemplateArgument) -> Kernel:
        """A kernel by its C++ name, as in "add" or "fill<float, 7>". It raises `CompileError`.

        Template arguments may follow, by position or by name: dtypes, numbers, or C++ text. Type parameters that
        are left out are deduced from the arguments of each launch, which then compiles what it needs.
        """
        recipe = _kernel_of, (self, name, args, named)
        whole = full_name((name, *args))
        dtypes = [dtype_name(it) for it in (*args, *named.values())]
        infos = self._open_templates(name, 0 if named else len(args))
        if named and not infos:
            self._compiler().kernel(name)  # It raises for a name that is no kernel at all.
            raise ArgumentError(f"{name} has no template parameter '{next(iter(named))}' to give")
        if not infos:
            return Kernel(self, recipe, self._compile(whole, dtypes))
        if not args and not named and (plain := self._plain_kernel(name)):
            return Kernel(self, recipe, plain)
        try:
            templates = fitting_templates(name, infos, args, named)
        except ArgumentError:
            if named or len(self._open_templates(name, 0)) == len(infos):
                raise
            return Kernel(self, recipe, self._compile(whole, dtypes))  # An overload with fewer parameters.
        if len(templates) == 1 and templates[0].is_complete:
            return Kernel(self, recipe, self._compile(templates[0].name_for(()), dtypes))
        return Kernel(self, recipe, None, templates)

    def prefetch(self, names: Iterable[KernelName], progress: Callable[[int], object] | None = None) -> list[Kernel]:
        """Compiles many kernels on all cores, and returns them in order. `progress` is told how many are done.

        Each name has all its template arguments: "fill<float, 7>", or ("fill", torch.float32, 7).
        """
        wholes = [full_name(name) for name in listed(names)]
        codes = self._compiler().prefetch(wholes, progress)
        return [Kernel(self, (_kernel_of, (self, name, (), {})), code) for name, code in zip(wholes, codes, strict=True)]

    def module(self, names: Iterable[KernelName] = ()) -> Module:
        """One module for these kernels, which then share variables. With none, its variables are the program's."""
        wholes = [full_name(name) for name in listed(names)]
        return Module(self, (Program.module, (self, wholes)), self._compiler().module(wholes))

    def constant(self, expression: str) -> int | float:
        """The value of a constant expression, such as "sizeof(Tile<128>)". It needs no GPU."""
        compiler = self._compiler()
        for read in (compiler.integer_constant, compiler.unsigned_constant):
            try:
                return read(expression)
            except ArgumentError:
                pass  # The value is of another type, and is compiled only once.
        return compiler.real_constant(expression)

    @property
    def arch(self) -> str:
        """The architecture that kernels are compiled for first."""
        return self._compiler().arch

    def __repr__(self) -> str:
        return f"<cukiln.Program {self._state[0]}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return self._state

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._open(*state)

    def __copy__(self) -> Program:
        return self

    def __deepcopy__(self, memo: object) -> Program:
        return self

    def _open(self, name: str, code: bytes | None, options: Options, base_dir: str) -> None:
        if unknown := options.keys() - OPTIONS:
            raise TypeError(f"a program has no option '{unknown.pop()}'; it has {', '.join(OPTIONS)}")
        self.jit = options.get("jit") or default_jit()
        if not isinstance(self.jit, Jit):
            raise ArgumentError(f"jit takes a cukiln.Jit, but got {self.jit!r}")
        arch = _arch(options.get("arch"))
        headers = {text("headers", name): code for name, code in dict(options.get("headers") or {}).items()}
        if not all(isinstance(code, str) for code in headers.values()):
            raise ArgumentError("headers takes each header's code; for files, use include_dirs")
        self._flags: Any = {"defines": _macros(options.get("defines")),
                            **{key: texts(key, options.get(key)) for key in ("include_dirs", "options")}}
        links = [it if isinstance(it, Program) else text("link", it) for it in listed(options.get("link"))]
        self._state: tuple[Any, ...] = (
            name, code, {"arch": arch, "headers": headers, "link": links, "jit": self.jit, **self._flags}, base_dir)

        pairs = list(headers.items())
        self._source = _native.Source.file(name, pairs) if code is None else _native.Source.text(name, code, pairs)
        self._options = _native.ProgramOptions(arch, *self._flags.values())
        self._options.base_dir = base_dir
        for linked in links:
            self._options.link(linked._source_for(self) if isinstance(linked, Program) else linked)
        self._templates: dict[tuple[str, int], list[_native.TemplateInfo]] = {}
        self._made: list[_native.Program] = []
        if arch:
            self._compiler()

    def _source_for(self, linker: Program) -> _native.Source:
        own = [key for key, value in self._flags.items() if value and value != linker._flags[key]]
        if self._state[2]["link"] or own:
            raise ArgumentError(f"{self._state[0]} is compiled with the options of the program that links it, so give "
                                f"its {own[0] if own else 'link'} there")
        return self._source

    def _compiler(self) -> _native.Program:
        """It is made late, since asking for the GPU's architecture starts CUDA, and a later fork could not use it."""
        if not self._made:
            self._made.append(self.jit._native.program(self._source, self._options))
        return self._made[0]  # If threads made one each, all use the first.

    def _compile(self, name: str, dtypes: Sequence[str | None]) -> _native.Kernel:
        """A 64-bit dtype is `long`, or else `long long`, which is the only one that CUDA's atomic functions take."""
        try:
            return self._compiler().kernel(name)
        except (CompileError, UnavailableError) as error:  # A pack has only the name that compiled.
            if "int64" not in dtypes and "uint64" not in dtypes:
                raise
            import re

            try:
                return self._compiler().kernel(re.sub(r"\blong( long)?\b(?! double)", "long long", name))
            except (CompileError, UnavailableError):
                raise error from None

    def _plain_kernel(self, name: str) -> _native.Kernel | None:
        """A template may share its name with a kernel that is none."""
        codes = self._compiler().module([]).kernels()
        return next((code for code in codes if code.info.name == name), None)

    def _open_templates(self, name: str, given: int) -> list[_native.TemplateInfo]:
        if (name, given) not in self._templates:
            try:
                self._templates[name, given] = self._compiler().open_templates(name, given)
            except UnavailableError:
                if not given:
                    raise
                return []  # A pack may have the specialization alone.
        return self._templates[name, given]


def _kernel_of(program: Program, name: str, args: tuple[Any, ...], named: dict[str, Any]) -> Kernel:
    return program.kernel(name, *args, **named)


def _arch(arch: Any) -> str:
    """It may be a compute capability, as in (9, 0)."""
    return "sm_" + "".join(map(str, arch)) if isinstance(arch, tuple) else text("arch", arch)


def _macros(defines: Any) -> list[str]:
    if not hasattr(defines, "items"):
        return texts("defines", defines)
    return [name if value is None else f"{name}={spell(value)}" for name, value in defines.items()]
