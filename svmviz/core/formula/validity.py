"""Proving from its form alone that a formula is a valid kernel: that no matrix of it has a negative eigenvalue.

Valid are x·z, g(x) g(z) and constants from 0 up, and the sums, products, whole powers and exp of valid kernels.
The rest comes from Schoenberg's theorem. Call N a *spread* if N ≥ 0 and exp(−tN) is valid for every t > 0. Spreads are
‖x − z‖², |xₖ − zₖ|² and constants from 0 up, and their sums, positive multiples, powers up to 1, and log(1 + N).
If N > 0, every negative power of it is an integral of exp(−tN), and so is valid too.

These rules are sound but not complete: a formula that they do not prove may still be valid.
"""

from collections import Counter

from svmviz.core.formula.tree import DIST, DOT, Node


def is_valid(node: Node) -> bool:
    """For a settled tree."""
    match node.name, node.arguments:
        case "number", _:
            return node.value >= 0
        case "+", (first, second):
            return is_valid(first) and is_valid(second)
        case "*", _:
            return _is_valid_product(_operands(node, "*"))
        case "/", (first, second):
            return is_valid(first) and _has_valid_inverse(second)
        case "pow", (base, exponent) if exponent.is_number:
            if exponent.value < 0:
                return _least(base) > 0
            return exponent.value % 1 == 0 and is_valid(base)
        case "exp", (inner,):
            return is_valid(inner) or _is_spread(inner, -1)
    return node == DOT


def is_symmetric(node: Node) -> bool:
    """Whether exchanging x and z changes only the order of things for which order does not matter."""
    return not node.has("x", "z") or _unordered(node) == _unordered(_mirrored(node))


def _unordered(node: Node) -> str:
    if node.name in ("+", "*", "min", "max"):
        return f"{node.name}({','.join(sorted(map(_unordered, _operands(node, node.name))))})"
    return f"{node.name} {node.value}({','.join(map(_unordered, node.arguments))})"


def _operands(node: Node, name: str) -> list[Node]:
    """Those of a whole chain of one operation."""
    return [operand for each in node.arguments for operand in _operands(each, name)] if node.name == name else [node]


def _is_valid_product(factors: list[Node]) -> bool:
    """The factors of x alone must pair off with those of z alone."""
    of_x = [each for each in factors if each.has("x") and not each.has("z", "dot", "dist")]
    of_z = [each for each in factors if each.has("z") and not each.has("x", "dot", "dist")]
    rest = [each for each in factors if each not in of_x and each not in of_z]
    return Counter(map(_mirrored, of_x)) == Counter(of_z) and all(map(is_valid, rest))


def _mirrored(node: Node) -> Node:
    return Node({"x": "z", "z": "x"}.get(node.name, node.name), tuple(map(_mirrored, node.arguments)), node.value)


def _has_valid_inverse(node: Node) -> bool:
    if node.name == "pow" and node.arguments[1].is_number and node.arguments[1].value > 0:
        return _least(node.arguments[0]) > 0
    return _least(node) > 0


def _least(node: Node) -> float:
    """A number that a spread is never below, or −1 for what is not known to be a spread."""
    return _floor(node) if _is_spread(node) else -1.0


def _floor(spread: Node) -> float:
    if spread.name == "sqrt":
        return _floor(spread.arguments[0]) ** 0.5
    return sum(map(_floor, spread.arguments)) if spread.name == "+" else spread.value


def _is_spread(node: Node, sign: float = 1) -> bool:
    """Whether sign · node is one."""
    match node.name, node.arguments:
        case "number", _:
            return sign * node.value >= 0
        case "negative", (inner,):
            return _is_spread(inner, -sign)
        case "+" | "-", (first, second):
            return _is_spread(first, sign) and _is_spread(second, sign if node.name == "+" else -sign)
        case "*" | "/", (inner, factor) if factor.is_number:
            return _is_spread(inner, sign if factor.value > 0 else -sign)
        case "*", (factor, inner) if factor.is_number:
            return _is_spread(inner, sign if factor.value > 0 else -sign)
        case "pow", (base, exponent) if exponent.is_number and sign > 0:
            if exponent.value == 2 and _is_difference(base):
                return True
            return 0 < exponent.value <= (2 if _is_distance(base) else 1) and _is_spread(base)
        case "sqrt", (inner,) if sign > 0:
            return _is_spread(inner)
        case "log", (inner,) if sign > 0:
            return _least(inner) >= 1
    return sign > 0 and _is_distance(node)


def _is_distance(node: Node) -> bool:
    if node.name in ("*", "/") and node.arguments[1].is_number and node.arguments[1].value > 0:
        return _is_distance(node.arguments[0])
    return node == DIST or (node.name == "abs" and _is_difference(node.arguments[0]))


def _is_difference(node: Node) -> bool:
    """Whether it is xₖ − zₖ, either way round."""
    if node.name != "-":
        return False
    first, second = node.arguments
    return first.name in ("x", "z") and _mirrored(first) == second
