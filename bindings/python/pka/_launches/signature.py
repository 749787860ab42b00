"""A kernel's parameters: how each converts a Python number, and the error for a value that it cannot take."""

from __future__ import annotations

import reprlib
from typing import Any, NamedTuple

import numpy as np

from .._base.enums import ArgType, ParamFlag, ParamKind
from .._base.errors import ArgumentMismatchError, Error, InvalidValueError, OutOfRangeError
from .arguments import Untyped


class Param(NamedTuple):
    """What the image says about one parameter."""

    name: str
    kind: ParamKind
    size: int
    dropped: bool  # the compiler removed it as unused; the caller still passes it
    not_float: bool  # of kind BYTES, but known to be an integer or a pointer
    is_struct: bool = False  # of kind BYTES, and known to be a struct
    is_const: bool = False  # known to be a pointer to const
    type_name: str = ""  # as C++ spells it, such as "float const*"; "" if unknown
    element_type: str = ""  # of a number, or of what a pointer or a struct holds, such as "f32"; "" if unknown


class ConversionRule(NamedTuple):
    """How a parameter converts values. src/arguments.h explains the fields, which have the same order there."""

    type: int = 0
    size: int = 0
    stated: bool = False
    ignored: bool = False
    knows_sign: bool = False
    checks_read_only: bool = False


_INTEGERS = {1: ArgType.I8, 2: ArgType.I16, 4: ArgType.I32, 8: ArgType.I64}
_FLOATS = {4: ArgType.F32, 8: ArgType.F64}  # two bytes may be either of two formats

# The types that Kernel.with_signature takes: the argument type, the size and the kind of each.
_TYPES_BY_NAME: dict[str, tuple[ArgType, int, ParamKind]] = {
    **{f"{s}{8 * n}": (ArgType[f"{s.upper()}{8 * n}"], n, ParamKind.INT) for n in _INTEGERS for s in "iu"},
    "f16": (ArgType.F16, 2, ParamKind.FLOAT),
    "bf16": (ArgType.BF16, 2, ParamKind.FLOAT),
    "f32": (ArgType.F32, 4, ParamKind.FLOAT),
    "f64": (ArgType.F64, 8, ParamKind.FLOAT),
    "bool": (ArgType.BOOL, 1, ParamKind.INT),
    "const_ptr": (ArgType.POINTER, 8, ParamKind.POINTER),  # before "ptr", which is the name in messages
    "ptr": (ArgType.POINTER, 8, ParamKind.POINTER),
    "local": (ArgType.LOCAL, 0, ParamKind.LOCAL),
    "bytes": (ArgType.BYTES, 0, ParamKind.BYTES),
}
_NAMES_OF_TYPES: dict[int, str] = {meaning[0]: word for word, meaning in _TYPES_BY_NAME.items()}


def to_param(name: str, kind: int, size: int, flags: int, type_name: str, element_type: int) -> Param:
    """Makes a Param from the fields of pkaParamInfo_t."""
    order = ParamFlag.DROPPED, ParamFlag.NOT_FLOAT, ParamFlag.STRUCT, ParamFlag.CONST
    dropped, not_float, is_struct, is_const = (bool(flags & flag) for flag in order)
    element = "struct" if element_type == ArgType.STRUCT else _NAMES_OF_TYPES.get(element_type, "")
    return Param(name, ParamKind(kind), size, dropped, not_float, is_struct, is_const, type_name, element)


class Parameters:
    """One kernel's parameters and their rules."""

    def __init__(self, name: str, signature: str, params: tuple[Param, ...], types: str | None) -> None:
        self._name, self._signature, self._params = name, signature, params
        self.rules = list(map(_rule_for, params)) if types is None else _stated_rules(types, params, signature)

    def rule(self, index: int) -> ConversionRule:
        return self.rules[index] if index < len(self.rules) else ConversionRule()

    def size(self, index: int) -> int:
        return self._params[index].size if index < len(self._params) else 0

    def may_write(self, index: int) -> bool:
        return self.rule(index).checks_read_only

    def describe(self, index: int) -> str:
        """Returns the start of an error message about an argument."""
        return f"{self._name}: argument {index}"

    def declaration(self, index: int) -> str:
        """Returns the end of such a message: the parameter as the source declares it, as far as that is known."""
        param = self._params[index] if index < len(self._params) else None
        if param is None or not param.name:
            return f"; its type is {param.type_name}" if param and param.type_name else ""
        return f"; the parameter is '{f'{param.type_name} {param.name}'.strip()}'"

    def read_only_message(self, index: int) -> str:
        return (
            f"{self.describe(index)} is read-only, but the kernel wrote to it; pass a writable array or a buffer"
            f"{self.declaration(index)}"
        )

    def check_index(self, index: int) -> None:
        if not 0 <= index < len(self._params):
            raise OutOfRangeError(f"there is no argument {index}: {self._signature}")

    def refusal(self, index: int, value: Any) -> Error:
        """Returns the error that explains why the extension could not convert a value."""
        param = self._params[index] if index < len(self._params) else None
        return _refusal(self.describe(index), self._signature + self.declaration(index), param, self.rule(index), value)


def _rule_for(param: Param) -> ConversionRule:
    """Returns the rule for a parameter whose type the user has not stated."""
    return _conversion_for(param)._replace(checks_read_only=not param.is_const)


def _conversion_for(param: Param) -> ConversionRule:
    # Only the source tells an integer's sign, and plain char's differs from device to device.
    is_exact = param.kind == ParamKind.FLOAT or (param.kind == ParamKind.INT and param.type_name not in ("", "char"))
    if is_exact and param.element_type in _TYPES_BY_NAME:
        return ConversionRule(*_TYPES_BY_NAME[param.element_type][:2], knows_sign=True)
    if (param.kind == ParamKind.INT or param.not_float) and param.size in _INTEGERS:
        return ConversionRule(_INTEGERS[param.size], param.size)
    if param.kind == ParamKind.FLOAT and param.size in _FLOATS:
        return ConversionRule(_FLOATS[param.size], param.size)
    if param.dropped and param.kind == ParamKind.BYTES and not param.is_struct and (param.size or 8) in _INTEGERS:
        return ConversionRule(_INTEGERS[param.size or 8], param.size or 8, ignored=True)
    if param.is_struct:
        return ConversionRule(ArgType.STRUCT)
    return ConversionRule(ArgType.LOCAL) if param.kind == ParamKind.LOCAL else ConversionRule()


def _stated_rules(types: str, params: tuple[Param, ...], signature: str) -> list[ConversionRule]:
    """Returns the rules for types such as "i32, f32, ptr", which must not contradict the image."""
    words = types.replace(",", " ").split()
    if unknown := [word for word in words if word not in _TYPES_BY_NAME]:
        raise InvalidValueError(f"{unknown[0]!r} is not a type; there are {', '.join(_TYPES_BY_NAME)}")
    if len(words) == len(params) - 1 and params[-1].kind == ParamKind.LOCAL:
        words.append("local")
    if len(words) != len(params):
        raise ArgumentMismatchError(f"{len(words)} types are stated, but the kernel takes {len(params)}: {signature}")
    for index, (word, param) in enumerate(zip(words, params, strict=True)):
        if not _fits(word, param):
            raise ArgumentMismatchError(f"parameter {index} is stated as {word}, but the image says: {signature}")
    return [
        ConversionRule(
            *_TYPES_BY_NAME[word][:2],
            stated=True,
            knows_sign=True,
            checks_read_only=not (param.is_const or word == "const_ptr"),
        )
        for word, param in zip(words, params, strict=True)
    ]


def _fits(word: str, param: Param) -> bool:
    _, size, kind = _TYPES_BY_NAME[word]
    if param.kind == ParamKind.LOCAL or kind == ParamKind.LOCAL:
        return kind == param.kind
    if kind == ParamKind.BYTES or (param.dropped and param.size == 0):
        return True
    if kind == ParamKind.FLOAT and param.element_type not in ("", word):
        return False
    if param.is_struct and word not in ("f16", "bf16"):  # C++ libraries wrap those two in structs
        return False
    known = param.kind != ParamKind.BYTES
    return size == param.size and (kind == param.kind if known else not (param.not_float and kind == ParamKind.FLOAT))


def _refusal(argument: str, signature: str, param: Param | None, rule: ConversionRule, value: Any) -> Error:
    if isinstance(value, Untyped) and isinstance(value.value, int | float) and param is not None:
        return OutOfRangeError(f"{argument} is {value!r}, which does not fit {param.size} bytes: {signature}")
    value = value.value if isinstance(value, Untyped) else value
    kind = type(value)
    is_number = kind is float or isinstance(value, int)
    shown = f"the {kind.__name__} {reprlib.repr(value)}" if is_number else f"a {kind.__name__}"
    start = f"{argument} is {shown}"
    word = _NAMES_OF_TYPES.get(rule.type)
    is_numpy_integer = isinstance(value, np.generic) and value.dtype.kind in "iu"

    if is_numpy_integer and word and word[0] in "iu" and value.itemsize == rule.size:
        return OutOfRangeError(f"{argument} is the {kind.__name__} {value}, which does not fit {word}: {signature}")
    if is_number and rule.size and word and word != "ptr":
        if kind is not float or "f" in word:
            return OutOfRangeError(f"{start}, which does not fit {word}: {signature}")
        return ArgumentMismatchError(f"{start}, but the kernel takes an integer: {signature}")
    if rule.stated:
        return ArgumentMismatchError(
            f"{start}, but the stated signature has {word}; pass pka.Untyped(x) if you mean these bytes: {signature}"
        )
    if not is_number or param is None:
        kinds = (
            "an int, a float, a NumPy or ctypes number, a buffer, an array, None, a struct, bytes, pka.Pointer, "
            "pka.Local or pka.Untyped"
        )
        return ArgumentMismatchError(f"{start}, but a kernel takes only {kinds}: {signature}")
    if param.kind == ParamKind.POINTER:
        way_out = "pass a buffer, an array, None or pka.Pointer(address)"
        return ArgumentMismatchError(f"{start}, but the kernel takes a pointer; {way_out}: {signature}")
    if param.kind == ParamKind.LOCAL:
        return ArgumentMismatchError(f"{start}, but the kernel takes local memory; pass pka.Local(bytes): {signature}")
    if param.is_struct or param.size not in _INTEGERS:
        way_out = "pass a NumPy record or a ctypes.Structure, or pka.Untyped(x) if you mean these bytes"
        return ArgumentMismatchError(
            f"{start}, but the kernel takes a struct of {param.size} bytes; {way_out}: {signature}"
        )
    example = f"numpy.{'float' if kind is float and param.size > 1 else 'int'}{8 * param.size}({reprlib.repr(value)})"
    return ArgumentMismatchError(
        f"{start}, but the image does not tell the type of those {param.size} bytes; pass a typed scalar such as "
        f"{example}, or state the types with with_signature(): {signature}"
    )
