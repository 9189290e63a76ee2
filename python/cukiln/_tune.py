"""Tuning a kernel on the application's own arrays."""

from __future__ import annotations

from . import _native
from ._kernel import Launch
from ._options import count, listed, text, texts
from ._spelling import spell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Any, TypedDict

    from typing_extensions import Unpack

    from ._types import StrPath, TemplateArgument

    Configuration = dict[str, Any]

    class Options(TypedDict, total=False):
        constraints: Iterable[str]
        may_differ: Iterable[str]
        budget: int
        seed: int
        file: StrPath | None


class TuneResult:
    """What `tune` found.

    best, launch: the winning configuration, and its launch, which has not been made.
    time_ms: its median with the L2 cache flushed, when it won. It is 0 if nothing could be verified.
    timed: how many configurations this call timed. It is 0 if the winner was stored.
    rejected: those that did not compile, could not be launched or gave other outputs, each with the reason.
    """

    def __init__(self, best: Configuration, launch: Launch, time_ms: float, timed: int,
                 rejected: list[tuple[Configuration, str]]) -> None:
        self.best = best
        self.launch = launch
        self.time_ms = time_ms
        self.timed = timed
        self.rejected = rejected

    def __repr__(self) -> str:
        return f"<cukiln.TuneResult {self.best}: {self.time_ms:.4g} ms, {self.timed} timed, {len(self.rejected)} rejected>"


def tune(space: Mapping[str, Iterable[TemplateArgument]], problem: Mapping[str, TemplateArgument],
         make_launch: Callable[[Configuration], Launch], **options: Unpack[Options]) -> TuneResult:
    """The stored winner or, with none, the fastest configuration that gives the default's outputs.

    The arrays are as they were afterwards, and nothing else may write to them meanwhile.

    space: the values of each parameter, with its default first.
    problem: what the winner depends on besides the code and the GPU, such as sizes.
    make_launch: gives `kernel.prepare(...)` for a configuration. Several threads call it, and it queues no work.
    constraints: expressions over the parameters of the space and the problem, as in "X * Y <= 1024".
    may_differ: the names of pointers, such as scratch space, whose data may differ from the default's.
    budget, seed: the most configurations to try, and the seed of the search if there are more.
    file: where winners are kept. By default, in the disk cache.
    """
    values_of = {name: listed(values) for name, values in space.items()}
    axes = [(name, [_spell(value) for value in values]) for name, values in values_of.items()]
    # The search holds only addresses, so each launch is kept until it ends.
    made: list[tuple[dict[str, str], Launch, _native.BoundLaunch]] = []

    def configuration(words: Mapping[str, str]) -> Configuration:
        return {name: values_of[name][spelled.index(words[name])] for name, spelled in axes}

    def bind(words: dict[str, str]) -> _native.BoundLaunch:
        launch = make_launch(configuration(words))
        if not isinstance(launch, Launch):
            raise TypeError(f"the function must return kernel.prepare(...), but returned {launch!r}")
        # A current stream belongs to a thread, and only the first call is on the caller's.
        bound = launch._bind(made[0][2].stream if made else None)
        made.append((words, launch, bound))
        return bound

    best, time_ms, timed, rejected = _native.tune(axes, _spelled(problem), bind, _native_options(**options))
    winner = next(launch for words, launch, _ in made if words == best)
    return TuneResult(configuration(best), winner, time_ms, timed, [(configuration(it), why) for it, why in rejected])


def tune_block(launch: Launch, **options: Unpack[Options]) -> TuneResult:
    """`tune` over the shapes of a block, for a launch with `problem=`. The configuration is {"block": (x, y, z)}."""
    def configuration(words: Mapping[str, str]) -> Configuration:
        return {"block": tuple(int(side) for side in words["block"].split("x"))}

    best, time_ms, timed, rejected = _native.tune_block(launch._bind(), _native_options(**options))
    winner = Launch(launch.kernel, launch.args, {**launch.options, "block": configuration(best)["block"]})
    return TuneResult(configuration(best), winner, time_ms, timed, [(configuration(it), why) for it, why in rejected])


def tuned_params(job: StrPath, problem: Mapping[str, TemplateArgument] | None = None) -> dict[str, str] | None:
    """The winner that `cukiln tune JOB` stored for the current GPU at the nearest size, as C++ text. None if none."""
    given = problem or {}
    numbers = {name: value for name, value in given.items() if hasattr(type(value), "__float__")}
    return _native.tuned_params(job, {**_spelled(given), **numbers})


def _spell(value: TemplateArgument) -> str:
    """A shape is spelled as in 32x8."""
    return "x".join(map(spell, value)) if isinstance(value, (tuple, list)) else spell(value).strip()


def _spelled(values: Mapping[str, TemplateArgument]) -> dict[str, str]:
    return {name: _spell(value) for name, value in values.items()}


def _native_options(constraints: Iterable[str] = (), may_differ: Iterable[str] = (), budget: int = 1000, seed: int = 1,
                    file: StrPath | None = None) -> _native.TuneOptions:
    return _native.TuneOptions(texts("constraints", constraints), texts("may_differ", may_differ),
                               count("budget", budget, 1), count("seed", seed), text("file", file))
