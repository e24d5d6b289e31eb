"""A component's options, read from its source, so that a wrong one is refused before numpy loads.

An outline is a stand-in class with the component's fields and none of its methods. The fields may
use constants and imports, but no function of our own other than `option`.
"""

import ast
import re
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from mlrun.spec.component import Component
from mlrun.support.files import module_location
from mlrun.support.record import Record

# Functions are most of a module, and parsing them would cost every run.
_FUNCTION = re.compile(r"(?m)^( *)(?:@.*\n\1)*def .*\n(?:(?:\1[ )].*)?\n)*")


def registered_outline(module: str) -> Any:
    """The outline of the class that the module registers."""
    for name, statement in _statements(module).items():
        match statement:
            case ast.ClassDef(decorator_list=[ast.Call(ast.Attribute(attr="register")), *_]):
                return _value(module, name)
    raise LookupError(module)


@cache
def _statements(module: str) -> dict[str, ast.stmt]:
    """The statement that binds each of a module's names."""
    source = Path(f"{module_location(module)}.py").read_text(encoding="utf-8")
    body = ast.parse(_FUNCTION.sub(r"\1pass\n", source)).body
    return {name: each for each in body for name in _names_bound(each)}


def _names_bound(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            return [alias.asname or alias.name for alias in aliases]
        case ast.ClassDef(name) | ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return [name]
    return []


@cache
def _value(module: str, name: str) -> Any:
    if not module.startswith("mlrun.") or module.startswith("mlrun.spec."):
        return getattr(import_module(module), name)
    loaded = getattr(sys.modules.get(module), name, None)
    if hasattr(loaded, "of_outlines"):
        return loaded.of_outlines  # type: ignore[union-attr]
    statement: Any = _statements(module)[name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        imported = next(each.name for each in statement.names if name in (each.asname, each.name))
        source = getattr(statement, "module", None)
        return _value(source, imported) if source else import_module(imported)
    if isinstance(statement, ast.ClassDef):
        return _outline(module, statement)
    return _evaluated(module, statement.value)


def _outline(module: str, declared: ast.ClassDef) -> type:
    bases = [_evaluated(module, base) for base in declared.bases]
    members: dict[str, Any] = {"__annotations__": {}}
    for statement in declared.body:
        match statement:
            case ast.AnnAssign(ast.Name(name), kind, ast.Call(ast.Name("option")) as option):
                members["__annotations__"][name] = _evaluated(module, kind)
                members[name] = _evaluated(module, option)
            case ast.Assign([ast.Name("registry")], registry):
                members["registry"] = _evaluated(module, registry)
    roots = [Record] * (set(bases) <= {Component})
    return type(declared.name, (*bases, *roots), members)


def _evaluated(module: str, expression: ast.expr) -> Any:
    code = compile(ast.Expression(expression), module, "eval")
    used = _statements(module).keys() & code.co_names
    return eval(code, {name: _value(module, name) for name in used})
