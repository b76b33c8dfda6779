"""A case, from a file, from text or from a dict."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

from . import _core
from ._mesh import Mesh
from ._toml import case_text, value_text

StrPath: TypeAlias = str | os.PathLike[str]
Overrides: TypeAlias = Mapping[str, Any] | Iterable[str]


def _assignments(overrides: Overrides) -> list[str]:
    if isinstance(overrides, Mapping):
        return [f"{key}={v if isinstance(v, str) else value_text(v, key)}" for key, v in overrides.items()]
    return [overrides] if isinstance(overrides, str) else list(overrides)


class Case:
    """A mold and its process, with the keys of a case file. It never changes; `set` makes another.

    All that can be checked without the mesh is checked when it is made, and a fault is an `InputError`.
    """

    def __init__(
        self,
        sections: Mapping[str, Any],
        overrides: Overrides = (),
        *,
        mesh: Mesh | None = None,
        folder: StrPath = "",
    ) -> None:
        """From a dict like a case file, in which `None` leaves a key out.

        `mesh` takes the place of the case's mesh file or shape. Relative paths start from `folder`.
        """
        if not isinstance(sections, Mapping):
            raise TypeError("Case takes a dict. Use Case.load for a file, and Case.from_toml for its text.")
        self._read(case_text(sections).encode(), Path(folder, "<case>"), overrides, mesh)

    @classmethod
    def load(cls, path: StrPath, overrides: Overrides = (), *, mesh: Mesh | None = None) -> "Case":
        """From a case file."""
        return cls.__new__(cls)._read(_core.read_text_file(Path(path)), Path(path), overrides, mesh)

    @classmethod
    def from_toml(
        cls, text: str, overrides: Overrides = (), *, mesh: Mesh | None = None, folder: StrPath = ""
    ) -> "Case":
        """From the text of a case file. Relative paths start from `folder`."""
        return cls.__new__(cls)._read(text.encode(), Path(folder, "<case>"), overrides, mesh)

    def set(self, overrides: Overrides) -> "Case":
        """A copy with keys changed or added, as by --set: `case.set({"gate.main.pressure": "3 barg"})`."""
        assignments = self._overrides + _assignments(overrides)
        return Case.__new__(Case)._read(self._text, self._path_from_here(), assignments, self._mesh)

    @property
    def mesh(self) -> Mesh | None:
        """The mesh that was given, if one was."""
        return self._mesh

    @property
    def text(self) -> str:
        """The TOML that messages count their lines in. It lacks the overrides."""
        return self._text.decode()

    def to_dict(self) -> dict[str, Any]:
        """The case as it was understood: in SI units, and with the overrides."""
        return tomllib.loads(self._resolved.decode(errors="replace"))

    def __repr__(self) -> str:
        return f"<wetout.Case {' --set '.join([str(self._path), *self._overrides])}>"

    def _read(self, text: bytes, path: Path, overrides: Overrides, mesh: Mesh | None) -> "Case":
        if not isinstance(mesh, Mesh | None):
            raise TypeError("mesh must be a wetout.Mesh. Mesh.from_meshio makes one of meshio's.")
        self._text = text
        self._path = path
        self._made_in = Path.cwd()
        self._overrides = _assignments(overrides)
        self._mesh = mesh
        self._resolved, self._metres_in_unit = self._native().resolve()
        return self

    def _path_from_here(self) -> Path:
        """As it was typed, for messages, while that still leads there."""
        return self._path if Path.cwd() == self._made_in else self._made_in / self._path

    def _native(self) -> _core.CaseText:
        arrays, unit = (self._mesh._native, self._mesh.unit) if self._mesh else (None, "")
        return _core.CaseText(self._text, self._path_from_here(), self._overrides, arrays, unit)
