"""Translating a formula into calls of ops, and finding what it reads.

Operators become calls because a backward pass mostly sees plain arrays, which have no `.mH` and
whose own operators would bypass the registry.
"""

from __future__ import annotations

import ast
import inspect
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from phi.codegen import operators
from phi.codegen.parse.expressions import LITERALS, not_allowed, rebuild
from phi.codegen.parse.problems import Mistake, raise_any
from phi.core import dtypes
from phi.core.errors import suggest

_DESCRIPTIONS = ("shape", "dtype", "ndim", "size", "kind")
_PLAIN_FUNCTIONS = ("min", "max", "abs", "len", "range")
_CONSTANTS: dict[str, Any] = {**LITERALS, "pi": math.pi, "inf": math.inf}
_PLAIN_NODES = (ast.Constant, ast.Tuple, ast.List, ast.Starred, ast.Slice)
_OPERATORS = operators.BINARY | operators.UNARY | operators.COMPARISONS


class Callee(NamedTuple):
    """An op that formulas may call, and how generated code spells it."""

    path: str
    signature: inspect.Signature


@dataclass(frozen=True)
class Scope:
    """The names that a formula may use. `like` is the array that creation ops imitate."""

    ops: Mapping[str, Callee]  # the library's own first
    builtins: Mapping[str, Callee]  # what operators stand for
    arrays: Collection[str] = ()
    attributes: Collection[str] = ()
    lists: Collection[str] = ()
    like: str | None = None
    # For each name, the outputs whose gradients it is computed from.
    sources: Mapping[str, frozenset[int]] = field(default_factory=dict)


@dataclass
class Translation:
    """Python for a formula. `reads` holds the arrays whose values, not only shapes, it uses."""

    tree: ast.expr
    is_array: bool
    reads: set[str] = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)
    calls: set[str] = field(default_factory=set)


def translate(tree: ast.expr, scope: Scope) -> Translation:
    """Check a formula against its scope, and translate it."""
    result = Translation(tree, is_array=False)
    translator = _Translator(scope, result)
    result.tree, result.is_array = translator.visit(tree)
    raise_any(translator.mistakes)
    return result


def gives_several(node: ast.expr, scope: Scope) -> bool:
    """Tell whether a formula is a call of an op that returns a tuple or a list."""
    match node:
        case ast.Call(func=ast.Name(id=name)) if name in scope.ops:
            return scope.ops[name].signature.return_annotation is tuple
    return False


def any_used(outputs: Collection[int]) -> ast.expr:
    """Write the test that one of these outputs has a gradient."""
    flags: list[ast.expr] = [ast.Name(f"_used[{position}]") for position in sorted(outputs)]
    return flags[0] if len(flags) == 1 else ast.BoolOp(ast.Or(), flags)


@dataclass
class _Translator:
    scope: Scope
    result: Translation
    mistakes: list[str] = field(default_factory=list)

    def visit(self, node: ast.expr) -> tuple[ast.expr, bool]:
        """Return the translation, and whether its value is or holds an array."""
        try:
            return self._translate(node)
        except Mistake as mistake:
            self.mistakes += mistake.args
            return node, False  # a plain value is allowed anywhere, so no second mistake follows

    def _translate(self, node: ast.expr) -> tuple[ast.expr, bool]:
        match node:
            case ast.Name(id=name):
                return self._name(name)
            case ast.Attribute(value=owner, attr=name):
                return self._property(owner, name)
            case ast.Call(func=ast.Name(id=name)):
                return self._call(name, node.args, node.keywords)
            case ast.Call(func=ast.Attribute(value=owner, attr=name)):
                return self._call(name, [owner, *node.args], node.keywords)
            case ast.BinOp(op=ast.Add() | ast.Sub()) if self._joins_outputs(node):
                return self._sum_of_used_terms(node), True
            case ast.Compare(ops=[ast.Is() | ast.IsNot()], left=ast.Name(id=name)):
                self._name(name, reads=False)
                return ast.Compare(node.left, node.ops, [self._plain(node.comparators[0])]), False
            case ast.BinOp(op=op) | ast.UnaryOp(op=op) | ast.Compare(ops=[op]):
                return self._operator(node, type(op))
            case ast.IfExp(test=test, body=body, orelse=orelse):
                (yes, first), (no, second) = self.visit(body), self.visit(orelse)
                return ast.IfExp(self._plain(test), yes, no), first or second
            case ast.Subscript(value=owner, slice=key):
                return self._subscript(owner, key)
            case ast.BoolOp(op=op, values=values):
                return ast.BoolOp(op, [self._plain(value) for value in values]), False
            case _ if isinstance(node, _PLAIN_NODES):
                return self._children(node)
        raise not_allowed(node, "a formula")

    def _sources(self, node: ast.expr) -> frozenset[int]:
        if isinstance(node, ast.Attribute) and node.attr in _DESCRIPTIONS:
            return frozenset()
        if isinstance(node, ast.Name):
            return self.scope.sources.get(node.id, frozenset())
        children: Any = ast.iter_child_nodes(node)
        return frozenset().union(*map(self._sources, children))

    def _joins_outputs(self, node: ast.BinOp) -> bool:
        left, right = self._sources(node.left), self._sources(node.right)
        return bool(left and right and left != right)

    def _sum_of_used_terms(self, node: ast.BinOp) -> ast.expr:
        """Leave out the term of an output that was not used, where zero times inf would be NaN."""
        right = node.right if isinstance(node.op, ast.Add) else ast.UnaryOp(ast.USub(), node.right)
        has_left, has_right = (any_used(self._sources(side)) for side in (node.left, right))
        keeps_left = ast.BoolOp(ast.Or(), [has_left, ast.UnaryOp(ast.Not(), has_right)])
        terms: list[ast.expr] = [
            ast.IfExp(test, self.visit(side)[0], ast.Constant(None))
            for test, side in ((keeps_left, node.left), (has_right, right))
        ]
        return ast.Call(ast.Name("_rt.total"), terms, [])

    def _children(self, node: ast.expr) -> tuple[ast.expr, bool]:
        arrays = []

        def child(member: ast.AST) -> ast.AST:
            if not isinstance(member, ast.expr):
                return member
            translated, is_array = self.visit(member)
            arrays.append(is_array)
            return translated

        return rebuild(node, child), any(arrays)

    def _plain(self, node: ast.expr) -> ast.expr:
        translated, is_array = self.visit(node)
        if is_array:
            raise Mistake(
                f"a formula cannot branch on the array `{ast.unparse(node)}`; use where()"
            )
        return translated

    def _name(self, name: str, reads: bool = True) -> tuple[ast.expr, bool]:
        scope = self.scope
        if name in scope.arrays or name in scope.attributes:
            self.result.mentions.add(name)
            if reads and name in scope.arrays:
                self.result.reads.add(name)
            return ast.Name(name), name in scope.arrays
        if name in _CONSTANTS:
            return ast.Constant(_CONSTANTS[name]), False
        if name in dtypes.NAMES:
            return ast.Constant(name), False
        raise Mistake(f"unknown name {name!r}{suggest(name, [*scope.arrays, *scope.attributes])}")

    def _property(self, owner: ast.expr, name: str) -> tuple[ast.expr, bool]:
        if name in _DESCRIPTIONS:
            if isinstance(owner, ast.Name):
                return ast.Attribute(self._name(owner.id, reads=False)[0], name), False
            return ast.Attribute(self.visit(owner)[0], name), False
        translated, is_array = self.visit(owner)
        if name not in operators.PROPERTIES:
            hint = suggest(name, [*_DESCRIPTIONS, *operators.PROPERTIES])
            raise Mistake(f"unknown property .{name}{hint}")
        if not is_array:
            return ast.Attribute(translated, name), False
        return self._builtin(operators.PROPERTIES[name], [translated]), True

    def _operator(self, node: ast.expr, operator: type[ast.AST]) -> tuple[ast.expr, bool]:
        translated, is_array = self._children(node)
        if not is_array:
            return translated, False
        if operator not in _OPERATORS:
            raise not_allowed(node, "a formula, because it would branch on an array")
        operands = [x for x in ast.iter_child_nodes(translated) if isinstance(x, ast.expr)]
        return self._builtin(_OPERATORS[operator][0], operands), True

    def _builtin(self, name: str, args: list[ast.expr]) -> ast.expr:
        if name not in self.scope.builtins:
            raise Mistake(f"this operator needs the op {name!r}, which does not exist")
        return ast.Call(ast.Name(self.scope.builtins[name].path), args, [])

    def _subscript(self, owner: ast.expr, key: ast.expr) -> tuple[ast.expr, bool]:
        (value, is_array), (index, _) = self.visit(owner), self.visit(key)
        is_member = isinstance(owner, ast.Name) and owner.id in self.scope.lists
        if not is_array or is_member or gives_several(owner, self.scope):
            return ast.Subscript(value, index), is_array
        key_tree = ast.Subscript(ast.Name("_rt.key"), index)
        return ast.Call(ast.Name("_rt.get_item"), [value, key_tree], []), True

    def _call(
        self, name: str, args: list[ast.expr], keywords: list[ast.keyword]
    ) -> tuple[ast.expr, bool]:
        if any(keyword.arg is None for keyword in keywords):
            raise Mistake("`**` arguments are not allowed in a formula")
        positional = [self.visit(arg) for arg in args]
        named = {str(keyword.arg): self.visit(keyword.value) for keyword in keywords}
        has_array = any(is_array for _, is_array in [*positional, *named.values()])
        trees = [tree for tree, _ in positional]
        options = {key: tree for key, (tree, _) in named.items()}
        if name in _PLAIN_FUNCTIONS and (name == "len" or not has_array) and not options:
            return ast.Call(ast.Name(f"_builtins.{name}"), trees, []), False
        callee = self.scope.ops.get(name)
        if callee is None:
            raise Mistake(f"unknown op {name!r}{suggest(name, self.scope.ops)}")
        if not any(isinstance(tree, ast.Starred) for tree in trees):
            try:
                callee.signature.bind(*trees, **options)
            except TypeError as error:
                takes = ", ".join(callee.signature.parameters)
                raise Mistake(f"{name} takes ({takes}): {error}") from None
        self.result.calls.add(name)
        creates = "like" in callee.signature.parameters
        if creates and "like" not in options and self.scope.like:
            options["like"] = self._name(self.scope.like, reads=False)[0]
        # An argument or an earlier line may hide a library's own op, as in complex(real, imag).
        is_hidden = callee.path in self.scope.arrays or callee.path in self.scope.attributes
        function = ast.Name(f"_op_{name}.function" if is_hidden else callee.path)
        call = ast.Call(function, trees, [ast.keyword(*item) for item in options.items()])
        if not has_array and not creates:  # sqrt(alpha) stays a weak Python number
            return ast.Call(ast.Attribute(call, "item"), [], []), False
        is_conjugate = callee == self.scope.builtins.get(operators.CONJUGATE)
        if is_conjugate and isinstance(trees[0] if trees else None, ast.Name):
            return ast.Call(ast.Name("_rt.if_complex"), [function, *trees], []), True
        return call, True
