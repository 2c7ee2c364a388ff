"""Small edits of a comparison, a sum, an index or a list."""

import ast

from hangman_lab.checks.search.edits import Options, Rank, altered, build

SLIP, LIKELY, LONG_SHOT = Rank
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
OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add, ast.Div],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.FloorDiv: [ast.Div, ast.Mod],
    ast.Mod: [ast.FloorDiv],
}


def other_operators(node: ast.expr) -> Options:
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
