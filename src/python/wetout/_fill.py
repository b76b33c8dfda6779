"""Fills a mold, at once or a step at a time."""

import math
import operator
import os
import warnings
import weakref
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._case import Case, StrPath
from ._core import InputError
from ._nodes import NodeOrder, given_points
from ._result import Result
from ._store import Scratch, Store

Device: TypeAlias = Literal["auto", "cpu", "gpu"]


class PortReading(NamedTuple):
    """A gate or vent, now."""

    is_open: bool
    pressure: float
    """Absolute [Pa]; once closed, the mean of its nodes'."""
    flow: float
    """Of resin [m³/s]: into the mold at a gate, and out of it at a vent."""
    volume: float
    """The same, so far [m³]."""


class SensorReading(NamedTuple):
    """A sensor, now."""

    is_wet: bool
    pressure: float
    """Absolute [Pa]; the air's while it is dry."""


class Fill:
    """A fill under way, whose gates and vents a script may switch between steps.

    `finish` ends it and gives the result. Leaving a `with` block before that discards it.
    """

    def __init__(
        self,
        case: Case | StrPath,
        output: StrPath | None = None,
        *,
        closed: Iterable[str] = (),
        controls: Iterable[str] | None = None,
        device: Device = "auto",
        threads: int | None = None,
        report: bool = True,
        trace: bool = False,
    ) -> None:
        """
        closed: the gates and vents that start closed, and have no schedule but the script's.
        controls: the others that the script may switch; by default all. With none, the steps are `run`'s.
        The rest is as in `run`.
        """
        if not isinstance(case, Case | str | os.PathLike):
            raise TypeError(f"case must be a wetout.Case or a path, and it is a {type(case).__name__}.")
        self._case = case if isinstance(case, Case) else Case.load(case)
        self._result: Result | None = None
        self._scratch = None
        if output is None:
            self._scratch = Scratch()
            output = self._scratch.path / f"{self._case._path.stem.strip('<>')}.out"
        self._folder = Path(output).absolute()
        self._session = _core.Session(
            self._case._native(),
            _lone_device(device),
            _thread_count(threads),
            self._folder,
            bool(report) and self._scratch is None,
            bool(trace),
            None if controls is None else _names(controls),
            _names(closed),
        )
        self._close = weakref.finalize(self, self._session.close)
        try:
            for message in self._session.warnings():
                warnings.warn(message, stacklevel=2)
        except BaseException:
            self.discard()
            raise

    def step(self, until: float = math.inf) -> bool:
        """Takes one step, to the time `until` at most. Returns whether there was one to take."""
        return self._session.step(until, None)

    def advance(self, until: float = math.inf, *, sensor: str | None = None) -> None:
        """Steps to the time `until`, or to the front's passing the sensor, or to the end: whichever is first.

        With controls, a front at rest does not end the fill before a finite `until`.
        """
        while self._session.step(until, sensor):  # Python sees Ctrl-C in between
            pass

    def open(self, name: str, *names: str) -> None:
        """Opens gates or vents now, and drops the rest of their schedules. A fill at rest goes on."""
        for each in (name, *names):
            self._session.switch_port(each, True)

    def close(self, name: str, *names: str) -> None:
        """Closes gates or vents now, and drops the rest of their schedules."""
        for each in (name, *names):
            self._session.switch_port(each, False)

    def finish(self) -> Result:
        """Steps to the end, writes the results, and frees the solver."""
        if self._result is None:
            self.advance()
            self._session.finish()
            folder = self._folder if self._scratch is None else None
            self._result = Result(Store(self._folder, self._scratch), folder, self._case)
        return self._result

    def discard(self) -> None:
        """Frees an unfinished fill, and leaves the folder's earlier results as they were."""
        self._close()
        if self._result is None and self._scratch is not None:
            self._scratch.remove()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.discard()

    @property
    def time(self) -> float:
        """In the mold [s]."""
        return self._session.moment().time

    @property
    def ended(self) -> bool:
        """Whether the mold is full, the front at rest, the resin gelled or the time up."""
        return self._result is not None or self._session.moment().ended

    @property
    def fill_time(self) -> float | None:
        """[s]; None until the mold is full. Under a bag the steps go on after it."""
        return self._session.moment().fill_time

    @property
    def filled_fraction(self) -> float:
        """Of the pores."""
        return self._session.moment().filled_fraction

    @property
    def progress(self) -> float:
        """From 0 to 1, about evenly with the steps."""
        return self._session.moment().progress

    @property
    def force(self) -> float:
        """That pushes the mold open [N]."""
        return self._session.moment().force

    @property
    def gates(self) -> dict[str, PortReading]:
        return self._ports(are_gates=True)

    @property
    def vents(self) -> dict[str, PortReading]:
        return self._ports(are_gates=False)

    @property
    def sensors(self) -> dict[str, SensorReading]:
        return {
            each.name: SensorReading(each.is_wet, each.pressure) for each in self._session.moment().sensors
        }

    @property
    def node_ids(self) -> NDArray[np.int64]:
        """As in `Result`, like the points and fields below."""
        return self._order.ids

    @cached_property
    def points(self) -> NDArray[np.float64]:
        return self._order.points(self._session.coordinates())

    @property
    def arrival_time(self) -> NDArray[np.float32]:
        return self._order.field(self._session.arrival())

    @property
    def pressure(self) -> NDArray[np.float32]:
        return self._order.field(self._session.frame()["pressure"])

    @property
    def fill(self) -> NDArray[np.float32]:
        return self._order.field(self._session.frame()["fill"])

    @property
    def thickness(self) -> NDArray[np.float32] | None:
        return self._under_bag("thickness")

    @property
    def fibre_fraction(self) -> NDArray[np.float32] | None:
        return self._under_bag("fibre_fraction")

    @cached_property
    def _order(self) -> NodeOrder:
        return NodeOrder(self._session.node_ids(), given_points(self._case))

    def _under_bag(self, name: str) -> NDArray[np.float32] | None:
        values = self._session.frame()[name]
        return self._order.field(values) if values.size > 0 else None

    def _ports(self, are_gates: bool) -> dict[str, PortReading]:
        return {
            port.name: PortReading(port.is_open, port.pressure, port.flow, port.volume)
            for port in self._session.moment().ports
            if port.is_gate == are_gates
        }


def run(
    case: Case | StrPath,
    output: StrPath | None = None,
    *,
    device: Device = "auto",
    threads: int | None = None,
    report: bool = True,
    trace: bool = False,
) -> Result:
    """Fills the mold of a case or case file, as `wetout run` does.

    output: the folder for the results. Without one, they last as long as the `Result`.
    threads: by default the cores, or fewer for a small mesh.
    report, trace: whether `output` gets report.html and arrival.png, and trace.json.
    """
    with Fill(case, output, controls=(), device=device, threads=threads, report=report, trace=trace) as fill:
        return fill.finish()


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _lone_device(device: str) -> str:
    if device not in ("auto", "cpu", "gpu"):  # a hybrid needs several ranks
        raise InputError(f'device = {device!r}: it must be "auto", "cpu" or "gpu".')
    return device


def _thread_count(threads: int | None) -> int:
    if threads is not None and not 1 <= operator.index(threads) <= _core.MOST_THREADS:
        raise InputError(f"threads = {threads}: it must be from 1 to {_core.MOST_THREADS}.")
    return 0 if threads is None else int(threads)
