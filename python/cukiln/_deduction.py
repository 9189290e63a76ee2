"""Works out the template arguments that a caller left out, from the dtypes of a launch's arguments."""

from __future__ import annotations

from ._errors import ArgumentError
from ._spelling import cxx_type, dtype_name, spell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from ._native import KernelParam, TemplateInfo, TemplateParam
    from ._types import TemplateArgument

    # For each argument of a launch: whether it is an array, its dtype or "", and whether it is Python's own number.
    ArgumentTypes = Sequence[tuple[bool, str, bool]]

# A default is copied into the kernel's name only if it means the same outside the template.
PLAIN_WORDS = frozenset(("true", "false", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double"))
# Python's own numbers decide only if nothing else does, not even a default, and then in this order.
PLAIN_NUMBERS = ("complex128", "float64", "uint64", "int64", "bool")


class Template:
    """One declaration of a kernel template, with the arguments that were given for it."""

    def __init__(self, name: str, info: TemplateInfo, args: Sequence[TemplateArgument],
                 named: Mapping[str, TemplateArgument]) -> None:
        self.name = name
        self.params = info.params
        self._template_params = info.template_params
        self._given: dict[int, list[str]] = {}
        self._give_by_name(named)
        self._give_by_position(args)
        self._open = [at for at, param in enumerate(self._template_params)
                      if at not in self._given and param.is_type and self._uses_of(param)]
        for at, param in enumerate(self._template_params):
            if at not in self._given and at not in self._open and not param.default_argument and not param.is_pack:
                raise ArgumentError(f"{self._label(at)} can't be deduced from a launch's arguments; pass it to kernel()")

    @property
    def is_complete(self) -> bool:
        return not self._open

    def takes(self, count: int) -> bool:
        has_pack = bool(self.params) and self.params[-1].is_pack
        return count >= len(self.params) - 1 if has_pack else count == len(self.params)

    def name_for(self, types: ArgumentTypes, *, is_overloaded: bool = False) -> str:
        known = {**self._given, **{at: found for at in self._open if (found := self._deduce(at, types)) is not None}}
        texts: dict[str, str] = {}
        words: list[str] = []
        for at, param in enumerate(self._template_params[:max(known, default=-1) + 1]):
            words += known[at] if at in known else [self._default_of(at, texts)]
            if words:
                texts[param.name] = words[-1]
        name = f"{self.name}<{', '.join(words)}>"
        if not is_overloaded:
            return name
        params = (texts.get(it.base_type, it.base_type) + " const" * it.is_const + "*" * it.is_pointer for it in self.params)
        return f"{name}({', '.join(params)})"

    def _give_by_name(self, named: Mapping[str, TemplateArgument]) -> None:
        names = [param.name for param in self._template_params]
        for name, value in named.items():
            if name not in names:
                raise ArgumentError(f"{self.name} has no template parameter '{name}'; it has {', '.join(filter(None, names))}")
            self._given[names.index(name)] = [spell(value)]

    def _give_by_position(self, args: Sequence[TemplateArgument]) -> None:
        """A number can't be a type, so it passes over type parameters."""
        free = [at for at in range(len(self._template_params)) if at not in self._given]
        for value in args:
            is_number = not isinstance(value, str) and dtype_name(value) is None
            while is_number and free and self._template_params[free[0]].is_type:
                del free[0]
            if not free:
                raise ArgumentError(f"{self.name} has no template parameter left for {value!r}")
            self._given.setdefault(free[0], []).append(spell(value))
            if not self._template_params[free[0]].is_pack:
                del free[0]

    def _uses_of(self, param: TemplateParam) -> list[tuple[int, KernelParam]]:
        return [(at, it) for at, it in enumerate(self.params) if it.base_type == param.name]

    def _deduce(self, at: int, types: ArgumentTypes) -> list[str] | None:
        """None leaves it to its default."""
        param = self._template_params[at]
        uses = self._uses_of(param)
        if param.is_pack:
            first, use = uses[0]
            found = [_type_from(use, *it[:2]) for it in types[first:]]
            if all(found):
                return found
        else:
            # Where there are arrays, only they count: the number 2.0 suits a `float` as well as a `double`.
            arrays = [(position, use) for position, use in uses if use.is_pointer and types[position][0]]
            typed = [it for it in uses if not types[it[0]][2]]
            plain = [it for dtype in PLAIN_NUMBERS for it in uses if types[it[0]][1:] == (dtype, True)]
            for position, use in arrays or typed + ([] if param.default_argument else plain):
                if text := _type_from(use, *types[position][:2]):
                    return [text]
            if param.default_argument and not arrays:
                return None
        names = " or ".join(f"'{use.name or position}'" for position, use in [it for it in uses if it[1].is_pointer] or uses)
        raise ArgumentError(f"{self._label(at)} can't be deduced: it needs an argument with a dtype for {names}")

    def _default_of(self, at: int, earlier: Mapping[str, str]) -> str:
        text = self._template_params[at].default_argument
        if text in earlier:
            return earlier[text]
        if text.replace(" ", "").removeprefix("-").isalnum() and all(
                word in PLAIN_WORDS or word.lstrip("-")[:1].isdigit() for word in text.split()):
            return text
        raise ArgumentError(f"{self._label(at)} comes before one that is given or deduced; pass it to kernel()")

    def _label(self, at: int) -> str:
        name = self._template_params[at].name
        return f"template parameter {repr(name) if name else at} of {self.name}"


def _type_from(param: KernelParam, is_array: bool, dtype: str) -> str:
    """Empty if the argument does not tell."""
    if not dtype or (param.is_pointer and not is_array):
        return ""
    return cxx_type(dtype) + "*" * (is_array and not param.is_pointer)


def fitting_templates(name: str, infos: Sequence[TemplateInfo], args: Sequence[TemplateArgument],
                      named: Mapping[str, TemplateArgument]) -> list[Template]:
    """The overloads that take these template arguments. If none does, it raises the first one's error."""
    templates, errors = [], []
    for info in infos:
        try:
            templates.append(Template(name, info, args, named))
        except ArgumentError as error:
            errors.append(error)
    if not templates:
        raise errors[0]
    return templates


def deduced_name(templates: Sequence[Template], types: ArgumentTypes) -> str:
    first = templates[0]
    names = {it.name_for(types, is_overloaded=len(templates) > 1) for it in templates if it.takes(len(types))}
    if len(names) == 1:
        return names.pop()
    if names:
        raise ArgumentError(f"{first.name} is overloaded; ask for one of {' or '.join(sorted(names))}")
    params = ", ".join(it.name or it.base_type for it in first.params)
    raise ArgumentError(f"{first.name} takes {len(first.params)} arguments ({params}), but got {len(types)}")
