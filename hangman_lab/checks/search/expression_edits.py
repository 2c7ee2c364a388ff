"""Small edits inside one line: another variable, number, operator or method, and the like."""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from hangman_lab.checks.search.edits import (
    LIKELY,
    LONG_SHOT,
    OPERATORS,
    SLIP,
    Edit,
    Rank,
    altered,
    build,
)

Options = Iterator[tuple[Rank, ast.expr]]  # What could stand in place of one expression.
_CONFUSED = [
    *("min max", "any all", "list tuple set sorted", "append extend add", "remove pop"),
    *("lower upper", "strip rstrip lstrip", "keys values items", "index count find"),
    *("read readline readlines", "split splitlines"),
]
_GIVE_NONE = {"sort": "sorted(x)", "reverse": "x[::-1]", "append": "x + [y]"}
_METHODS = [name for kind in (str, list, dict, set) for name in dir(kind) if name[0] != "_"]
_ORDERS = [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq]
_COMPARISONS: dict[type, list[type]] = {
    **{order: [other for other in _ORDERS if other is not order] for order in _ORDERS},
    ast.Eq: [ast.NotEq, ast.In, *_ORDERS[:4]],
    ast.NotEq: [ast.Eq, ast.NotIn, *_ORDERS[:4]],
    ast.In: [ast.NotIn, ast.Eq],
    ast.NotIn: [ast.In, ast.NotEq],
    ast.Is: [ast.Eq, ast.IsNot],
    ast.IsNot: [ast.NotEq, ast.Is],
}


@dataclass(frozen=True)
class _Vocabulary:
    """What a function could have said instead."""

    variables: list[str]
    known: set[str]  # Every name that means something here.
    texts: list[str]
    loop_variables: set[str]


def expression_edits(tree: ast.FunctionDef, outside: set[str], texts: list[str]) -> Iterator[Edit]:
    """`outside` holds the global names, and `texts` the strings that the checks expect."""
    nodes = list(ast.walk(tree))
    stored = [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = list(dict.fromkeys([n.arg for n in nodes if isinstance(n, ast.arg)] + stored))
    inner = [n.name for n in nodes if isinstance(n, ast.FunctionDef | ast.alias)]
    loops = [n.target for n in nodes if isinstance(n, ast.For | ast.comprehension)]
    words = _Vocabulary(
        variables,
        {*variables, *inner, *outside, *vars(builtins)},
        list(dict.fromkeys([*texts, "", " "])),
        {target.id for target in loops if isinstance(target, ast.Name)},
    )
    yield from _within(tree, words)


def _within(parent: ast.AST, words: _Vocabulary) -> Iterator[Edit]:
    for field, value in ast.iter_fields(parent):
        for index, node in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(node, ast.expr):
                for rank, new in _options(node, parent, field, words):
                    whole = new if node is value else [*value[:index], new, *value[index + 1 :]]
                    yield Edit(node.lineno, rank, [(parent, field, whole)])
            if isinstance(node, ast.AST) and not _only_talks(node):
                yield from _within(node, words)


def _only_talks(node: ast.AST) -> bool:
    """A prompt's wording never fails a check."""
    return _is_call_of(node, "input") or isinstance(node, ast.Raise)


def _is_call_of(node: ast.AST, *names: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in names


def _options(node: ast.expr, parent: ast.AST, field: str, words: _Vocabulary) -> Options:
    is_called = field == "func"
    if isinstance(node, ast.Name):
        yield from _other_names(node, is_called, words)
    if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
        return
    if isinstance(node, ast.Attribute):
        yield from _other_methods(node, is_called)
    elif isinstance(node, ast.Constant):
        yield from _other_constants(node, parent, words)
    elif isinstance(node, ast.Call):
        yield from _other_calls(node)
    else:
        yield from _other_operators(node)
    is_start = isinstance(node, ast.Constant | ast.List | ast.Tuple | ast.Dict)
    if is_start and isinstance(parent, ast.Return | ast.Assign):
        for template in ("None", "False", "0", "[]", "{}"):
            yield LIKELY, build(template, node)
    if not is_called and not isinstance(node, ast.Constant | ast.Slice | ast.Starred):
        yield from _wrapped(node, parent, field, words)


def _confused_with(name: str) -> list[str]:
    return [o for group in _CONFUSED if name in group.split() for o in group.split() if o != name]


def _other_names(node: ast.Name, is_called: bool, words: _Vocabulary) -> Options:
    if node.id not in words.known:
        for name in get_close_matches(node.id, sorted(words.known), 3):
            yield SLIP, build(name, node)
    others = _confused_with(node.id) if is_called else words.variables
    for name in others:
        if name != node.id:
            yield LIKELY if node.id in words.known else SLIP, altered(node, id=name)


def _other_methods(node: ast.Attribute, is_called: bool) -> Options:
    if not is_called:
        yield SLIP, build("f()", node, f=node)
    misspelt = [] if node.attr in _METHODS else get_close_matches(node.attr, _METHODS, 2)
    for name in misspelt + _confused_with(node.attr):
        yield SLIP, altered(node, attr=name)


def _other_constants(node: ast.Constant, parent: ast.AST, words: _Vocabulary) -> Options:
    value, others = node.value, list[Any]()
    if _is_call_of(parent, "print") and value not in words.variables:
        return  # Dropping a heading such as "Missed:" would only hide a fault from the checks.
    if isinstance(value, bool):
        others = [not value]
    elif isinstance(value, int):
        others = [value + 1, value - 1, 0]
    elif isinstance(value, str) and not isinstance(parent, ast.JoinedStr):
        others = [value.lower(), *words.texts]
        others += [value.lower() == "true"] if value.lower() in ("true", "false") else []
    for other in dict.fromkeys(others):
        if other != value:
            yield SLIP, altered(node, value=other)
    if not isinstance(parent, ast.JoinedStr):
        for name in words.variables:
            yield LONG_SHOT, build("x", node, x=name)
            if isinstance(parent, ast.Return | ast.Assign):
                yield LONG_SHOT, build("len(x)", node, x=name)


def _other_calls(node: ast.Call) -> Options:
    arguments, function = node.args, node.func
    for index in range(0 if _is_call_of(node, "print") else len(arguments) - 1):
        swapped = [*arguments[:index], arguments[index + 1], arguments[index]]
        yield SLIP, altered(node, args=swapped + arguments[index + 2 :])
    if len(arguments) == 1:
        yield LIKELY, arguments[0]
        if isinstance(function, ast.Name) and function.id not in vars(builtins):
            yield SLIP, build("x[i]", node, x=function, i=arguments[0])
    if isinstance(function, ast.Attribute):
        yield LONG_SHOT, function.value
        if function.attr in _GIVE_NONE and len(arguments) == (function.attr == "append"):
            item = arguments[0] if arguments else ""
            other = build(_GIVE_NONE[function.attr], node, x=function.value, y=item)
            yield SLIP, altered(other, keywords=node.keywords) if node.keywords else other
    if getattr(function, "attr", getattr(function, "id", "")) in ("sort", "sorted"):
        yield SLIP, altered(node, keywords=node.keywords + build("f(reverse=True)", node).keywords)


def _other_operators(node: ast.expr) -> Options:
    if isinstance(node, ast.Compare):
        for index, old in enumerate(node.ops):
            for new in _COMPARISONS[type(old)]:
                yield SLIP, altered(node, ops=[*node.ops[:index], new(), *node.ops[index + 1 :]])
        if getattr(node.comparators[0], "elts", None) == []:  # `x == []` misses an empty tuple.
            yield SLIP, build("not x", node, x=node.left)
            yield SLIP, node.left
        if isinstance(node.ops[0], ast.In | ast.NotIn) and len(node.ops) == 1:
            yield SLIP, altered(node, left=node.comparators[0], comparators=[node.left])
    elif isinstance(node, ast.BoolOp):
        yield SLIP, altered(node, op=ast.Or() if isinstance(node.op, ast.And) else ast.And())
        for dropped in node.values:
            rest = [value for value in node.values if value is not dropped]
            yield LONG_SHOT, rest[0] if len(rest) == 1 else altered(node, values=rest)
    elif isinstance(node, ast.BinOp):
        for new in OPERATORS.get(type(node.op), []):
            yield SLIP, altered(node, op=new())
        yield LIKELY, altered(node, left=node.right, right=node.left)
        yield LIKELY, node.left
        yield LONG_SHOT, node.right
    elif isinstance(node, ast.UnaryOp):
        yield SLIP, node.operand
    elif isinstance(node, ast.Subscript):
        yield LONG_SHOT, node.value
        if not isinstance(node.slice, ast.Slice):
            yield LONG_SHOT, node.slice
            yield SLIP, build("f(x)", node, f=node.value, x=node.slice)
    elif isinstance(node, ast.Tuple | ast.List):
        if len(node.elts) == 1:
            yield LIKELY, node.elts[0]
        other = ast.List if isinstance(node, ast.Tuple) else ast.Tuple
        yield SLIP, ast.copy_location(other(node.elts, node.ctx), node)
        for index in range(len(node.elts) - 1):
            items = list(node.elts)
            items[index : index + 2] = items[index + 1], items[index]
            yield LIKELY, altered(node, elts=items)


def _wrapped(node: ast.expr, parent: ast.AST, field: str, words: _Vocabulary) -> Options:
    """The same expression with a little more around it, as suits the place where it stands."""
    is_number = field in ("slice", "lower", "upper") or _is_call_of(parent, "range")
    is_compared, is_result = isinstance(parent, ast.Compare), isinstance(parent, ast.Return)
    is_stored = field == "value" and isinstance(parent, ast.Assign | ast.AugAssign)
    is_passed = field == "args" and not is_number
    is_value = is_stored or is_result or is_compared or is_passed
    wrappings = [  # Each has its templates, their rank, and whether they suit this place.
        (["x + 1", "x - 1"], SLIP if is_number else LIKELY, is_number or is_value),
        (["not x"], LIKELY, field == "test" or is_result),
        (["range(x)", "range(len(x))", "enumerate(x)", "list(x)"], SLIP, field == "iter"),
        (["len(x)"], LIKELY, is_number or is_compared or is_result),
        (["list(x)", "[x]"], LIKELY, is_stored or is_result or isinstance(parent, ast.BinOp)),
        (["x[::-1]", "sorted(x)"], LONG_SHOT, is_result),
        (["x.lower()", "x.strip()"], LIKELY, is_value),
        (["[]"], LONG_SHOT, is_stored),
        (["x[0]", "x[1]"], LONG_SHOT, is_compared or is_result or is_passed),
    ]
    only_negated = isinstance(node, ast.Compare | ast.BoolOp | ast.List | ast.Dict | ast.Lambda)
    for templates, rank, suits in wrappings:
        if suits and (templates == ["not x"] or not only_negated):
            yield from ((rank, build(template, node, x=node)) for template in templates)
    if isinstance(node, ast.Name) and node.id in words.loop_variables and not is_number:
        for name in words.variables:  # A position, where its item was meant.
            if name not in words.loop_variables:
                yield LONG_SHOT, build("s[i]", node, s=name, i=node)
