"""The binding and its type stubs against pka.h."""

import ast
import re
import unittest
from pathlib import Path

import declared
import pka
from pka import _core

PACKAGE = Path(pka.__file__).parent


class Drift(unittest.TestCase):
    def test_every_function_is_reached_from_the_package(self):
        called = {name for file in PACKAGE.rglob("*.py") for name in re.findall(r"_core\.(pka\w+)\(", file.read_text())}
        self.assertEqual({name for name in called if not hasattr(_core, name)}, set())
        native = declared.words_in("bindings/python/src", "objects.cpp") | {"pkaGetLastErrorMessage"}
        self.assertIn("pkaBufferDestroy", native)
        self.assertEqual(declared.FUNCTIONS - called - native, set())

    def test_the_extension_handles_every_field(self):
        in_order = {"pkaRegion_t", "pkaSpecConstant_t"}
        named = {field for struct in declared.STRUCTS.keys() - in_order for field in declared.STRUCTS[struct]}
        self.assertEqual(named - declared.words_in("bindings/python/src", "*.cpp"), {"reserved"})
        self.assertEqual(declared.STRUCTS["pkaRegion_t"], ["buffer", "pointer", "offset", "rowPitch", "slicePitch"])
        self.assertEqual(declared.STRUCTS["pkaSpecConstant_t"], ["id", "size", "value"])

    def test_every_failure_has_an_exception(self):
        codes = {error.code for error in pka.Error.__subclasses__()}
        self.assertEqual(codes, set(pka.Result) - {pka.Result.SUCCESS, pka.Result.NOT_READY})

    def test_stubs(self):
        self.assertTrue((PACKAGE / "py.typed").exists())
        stub = ast.parse((PACKAGE / "_core.pyi").read_text())
        stubbed = {node.name: node for node in stub.body if isinstance(node, ast.FunctionDef | ast.ClassDef)}
        self.assertEqual(set(stubbed), {name for name in vars(_core) if not name.startswith("__")})
        for name, node in stubbed.items():
            for member in node.body if isinstance(node, ast.ClassDef) else []:
                if isinstance(member, ast.FunctionDef | ast.AnnAssign):
                    attribute = member.name if isinstance(member, ast.FunctionDef) else member.target.id
                    self.assertTrue(hasattr(getattr(_core, name), attribute), f"{name}.{attribute}")

    def test_versions(self):
        self.assertEqual(pka.__version__, declared.VERSION)
        self.assertIn(f'\nversion = "{declared.VERSION}"\n', (declared.ROOT / "pyproject.toml").read_text())
