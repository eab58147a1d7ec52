"""A tree as text, with {gamma}, {degree} and {coef0} for its parameters, as a kernel's record has it."""

from svmviz.core.formula.tree import OPERATIONS, Node
from svmviz.core.notation import exact, numeral

_SUM, _SIGNED, _PRODUCT, _POWER, _ATOM = range(5)  # How tightly each binds.
_MATHS = {"dot": "x·z", "dist": "‖x − z‖", "pi": "π", "e": "e", "sigma": "σ"}
_NUMPY = {"dot": "(A @ B.T)", "dist": "cdist(A, B)", "pi": "np.pi", "e": "np.e", "sigma": "np.sqrt(0.5 / {gamma})"}


def as_maths(tree: Node) -> str:
    """In the notation of `scene.formulas`."""
    return _maths(tree, _SUM)


def _maths(node: Node, least: int) -> str:
    text, binding = _bare_maths(node)
    return text if binding >= least else f"({text})"


def _bare_maths(node: Node) -> tuple[str, int]:
    match node.name, node.arguments:
        case "number", _:
            text = numeral(node.value, 15)
            return text, _SIGNED if node.value < 0 or "×" in text else _ATOM
        case "x" | "z", _:
            return f"{node.name}_{node.value:.0f}", _ATOM
        case name, ():
            return _MATHS.get(name, f"{{{name}}}"), _PRODUCT if name == "dot" else _ATOM
        case "+" | "-", (first, second):
            return f"{_maths(first, _SUM)} {node.name.replace('-', '−')} {_maths(second, _PRODUCT)}", _SUM
        case "negative", (inner,):
            return f"−{_maths(inner, _PRODUCT)}", _SIGNED
        case "*", (first, second):
            left, right = _maths(first, _SIGNED), _maths(second, _PRODUCT)
            side_by_side = not first.has("/", "dot") and not right[0].isdigit()
            return f"{left}{' ' if side_by_side else ' × '}{right}", _SIGNED if left.startswith("−") else _PRODUCT
        case "/", (first, second):
            left = _maths(first, _SIGNED)
            return f"{left}/{_maths(second, _POWER)}", _SIGNED if left.startswith("−") else _PRODUCT
        case "pow", (base, exponent) if _can_be_raised(exponent):
            return f"{_maths(base, _ATOM)}^{_maths(exponent, _ATOM)}", _POWER
        case "abs", (inner,):
            return f"|{_maths(inner, _SUM)}|", _ATOM
    return f"{node.name}({', '.join([_maths(each, _SUM) for each in node.arguments])})", _ATOM


def _can_be_raised(exponent: Node) -> bool:
    """The notation has no superscript for other exponents, so those are written pow(a, b)."""
    return exponent.name == "degree" or (exponent.is_number and exponent.value in range(99))


def as_numpy(tree: Node) -> str:
    """The matrix of the rows of A and B, for an exported script. svmviz itself never runs it."""
    whole = tree.has("dot", "dist") or (tree.has("x") and tree.has("z"))
    return _numpy(tree) if whole else f"{_numpy(tree)} + np.zeros((len(A), len(B)))"


def _numpy(node: Node) -> str:
    match node.name, node.arguments:
        case "number", _:
            return exact(node.value) if node.value >= 0 else f"({exact(node.value)})"
        case "x", _:
            return f"A[:, [{node.value - 1:.0f}]]"
        case "z", _:
            return f"B[:, {node.value - 1:.0f}]"
        case name, ():
            return _NUMPY.get(name, f"({{{name}}})" if name == "coef0" else f"{{{name}}}")
        case "+" | "-" | "*" | "/" | "pow", (first, second):
            return f"({_numpy(first)} {node.name.replace('pow', '**')} {_numpy(second)})"
    return f"np.{OPERATIONS[node.name].__name__}({', '.join([_numpy(each) for each in node.arguments])})"
