"""The format of a stored model: a zip of `model.json`, NumPy arrays and XGBoost's own files.

It names no class, module or library version, and reading it runs no code of its own.
"""

import inspect
import json
import math
from importlib import import_module
from io import BytesIO
from typing import Any, ClassVar
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from xgboost import Booster

KINDS: dict[str, type["Stored"]] = {}
DEFINED_IN: dict[str, str] = {}
"""The module of each kind that is imported only for a model that has it."""


class Stored:
    """A part of a model. Its `kind` and its annotated attributes are the format, so neither is ever renamed.

    An attribute that is added later needs a default, which the models stored before it get.
    """

    kind: ClassVar[str]

    def __init_subclass__(cls, kind: str | None = None, **others: Any) -> None:
        super().__init_subclass__(**others)
        if kind:
            cls.kind = kind
            if KINDS.setdefault(kind, cls) is not cls:
                raise TypeError(f"Two classes are stored as {kind}.")


def dumps(model: Any) -> bytes:
    """The same model gives the same bytes."""
    files: dict[str, bytes] = {}
    names: dict[bytes, str] = {}

    def file(content: bytes, suffix: str) -> dict[str, str]:
        name = names.setdefault(content, f"{len(names)}.{suffix}")
        files[name] = content
        return {"file": name}

    def plain(value: Any) -> Any:
        if type(value) in KINDS.values():
            return {"kind": value.kind, "fields": {name: plain(getattr(value, name)) for name in _fields(type(value))}}
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {"fields": {key: plain(each) for key, each in value.items()}}
        if isinstance(value, list | tuple):
            return [plain(each) for each in value]
        if isinstance(value, Booster):
            return file(bytes(value.save_raw("ubj")), "ubj")
        if isinstance(value, np.ndarray | np.generic) or (isinstance(value, float) and not math.isfinite(value)):
            np.save(buffer := BytesIO(), value, allow_pickle=False)
            return file(buffer.getvalue(), "npy")
        if isinstance(value, str | int | float | None):
            return value
        raise TypeError(f"A model cannot hold a {type(value).__name__}.")

    files["model.json"] = json.dumps(plain(model)).encode()
    with ZipFile(archive := BytesIO(), "w") as zipped:
        for name, content in files.items():
            zipped.writestr(ZipInfo(name), content, ZIP_DEFLATED, compresslevel=1)
    return archive.getvalue()


def loads(archive: bytes) -> Any:
    """The modules that define the model's kinds must have been imported, or be listed in DEFINED_IN."""
    zipped = ZipFile(BytesIO(archive))

    def built(node: Any) -> Any:
        match node:
            case list():
                return [built(each) for each in node]
            case {"file": name} if name.endswith(".ubj"):
                return Booster(model_file=bytearray(zipped.read(name)))
            case {"file": name}:
                return np.load(BytesIO(zipped.read(name)), allow_pickle=False)[()]
            case {"kind": kind, "fields": fields}:
                if kind not in KINDS:
                    import_module(DEFINED_IN[kind])
                part = object.__new__(KINDS[kind])
                for name in _fields(KINDS[kind]):
                    vars(part)[name] = built(fields[name]) if name in fields else getattr(part, name)
                return part
            case {"fields": fields}:
                return {key: built(each) for key, each in fields.items()}
        return node

    return built(json.loads(zipped.read("model.json")))


def _fields(cls: type[Stored]) -> list[str]:
    parents = [parent for parent in reversed(cls.__mro__) if issubclass(parent, Stored) and parent is not Stored]
    return [name for parent in parents for name in inspect.get_annotations(parent)]
