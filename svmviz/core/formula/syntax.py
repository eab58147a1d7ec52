"""From text to a tree, by recursive descent.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed}
signed  = ("+" | "-") signed | atom ["^" signed]
atom    = number | name | function "(" sum {"," sum} ")" | "(" sum ")"
"""

import math
import re
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from functools import reduce
from typing import NamedTuple

from svmviz.core.errors import InputError
from svmviz.core.formula.tree import CONSTANTS, FUNCTIONS, PARAMETERS, Node
from svmviz.core.notation import counted, printable

MAX_LENGTH = 300
MAX_NESTING = 30

# Each sign becomes one other, so that places stay as they were typed. A Chinese keyboard gives the full-width ones.
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = str.maketrans("−–×·⋅∙÷₀₁₂₃₄₅₆₇₈₉", "--****/0123456789") | _FULL_WIDTH
_RAISED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_TOKEN = re.compile(
    r"""(?P<dot>x\s*(?:'\s*\*?|[*.])\s*z(?![0-9a-z_]))
    |(?P<dist>(?:‖|\|\|)\s*x\s*-\s*z\s*(?:‖|\|\|)|norm\(\s*x\s*-\s*z\s*\))
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?)
    |(?P<name>[a-z_][0-9a-z_]*|[γσπ])
    |(?P<raised>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)
    |(?P<sign>\*\*|\.?[*/^]|[-+(),])
    |(?P<other>\S)""",
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = {"γ": "gamma", "σ": "sigma", "π": "pi", "ln": "log", "minimum": "min", "maximum": "max"}
_SPELLINGS |= {"arcsin": "asin", "arccos": "acos", "arctan": "atan", "**": "^", ".^": "^", ".*": "*", "./": "/"}
_LEAVES = ("dot", "dist", *PARAMETERS, *CONSTANTS)
_FEATURE = re.compile(r"([xz])_?([0-9]{1,6})")


class FormulaError(InputError):
    """`cause` is about the characters of the formula from `start`, counted from 0, up to `end`."""

    def __init__(self, formula: str, start: int, end: int, cause: str) -> None:
        before, marked, after = formula[max(start - 30, 0) : start], formula[start:end][:30], formula[end : end + 20]
        shown = f"{'…' * (start > 30)}{before}▸{marked}{after}{'…' * (len(formula) > end + 20)}"
        shown = printable(shown)
        super().__init__(f"The kernel's formula goes wrong at character {start + 1}: “{shown}”. {cause}")
        self.start, self.end, self.cause = start, end, cause


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


def parse(formula: str, kernels: Mapping[str, Node]) -> Node:
    """`kernels` are further names, and what each stands for."""
    if len(formula) > MAX_LENGTH:
        raise FormulaError(formula, MAX_LENGTH, len(formula), f"A formula has at most {MAX_LENGTH} characters.")
    return _Parser(formula, kernels).whole()


def _tokens(formula: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(formula.translate(_PLAIN)):
        kind, text = found.lastgroup or "", found[0].lower()
        if kind in ("dot", "dist"):
            kind, text = "name", kind
        if kind == "raised":
            yield _Token("sign", "^", *found.span())
            kind, text = "number", text.translate(_RAISED)
        yield _Token(kind, _SPELLINGS.get(text, text), *found.span())
    yield _Token("end", "", len(formula), len(formula))


class _Parser:
    def __init__(self, formula: str, kernels: Mapping[str, Node]) -> None:
        self._formula, self._kernels, self._nesting = formula, kernels, 0
        self._ahead = list(_tokens(formula))[::-1]

    def whole(self) -> Node:
        tree = self._sum()
        if self._next.kind != "end":
            raise self._out_of_place()
        return tree

    @property
    def _next(self) -> _Token:
        return self._ahead[-1]

    def _take(self, *signs: str) -> str:
        """The next token's text if it is one of these. Otherwise it stays."""
        return self._ahead.pop().text if self._next.text in signs else ""

    def _sum(self) -> Node:
        tree = self._product()
        while sign := self._take("+", "-"):
            tree = Node(sign, (tree, self._product()))
        return tree

    def _product(self) -> Node:
        tree = self._signed()
        while sign := self._take("*", "/"):
            tree = Node(sign, (tree, self._signed()))
        return tree

    def _signed(self) -> Node:
        if self._nesting > MAX_NESTING:
            raise self._fault(self._next, f"Brackets, signs and powers nest at most {MAX_NESTING} deep.")
        self._nesting += 1
        if sign := self._take("+", "-"):
            tree = self._signed() if sign == "+" else Node("negative", (self._signed(),))
        else:
            tree = self._atom()
            if self._take("^"):
                tree = Node("pow", (tree, self._signed()))
        self._nesting -= 1
        return tree

    def _atom(self) -> Node:
        token = self._ahead.pop()
        if token.text == "(":
            tree = self._sum()
            self._close(token)
            return tree
        if token.kind == "number":
            if not math.isfinite(value := float(token.text)):
                raise self._fault(token, "This number is too large.")
            return Node("number", value=value)
        if token.kind == "name":
            return self._call(token) if token.text in FUNCTIONS else self._named(token)
        if token.kind == "other":
            raise self._foreign(token)
        if token.kind == "end":
            raise self._fault(token, "It ends too soon. Add a number, a name or a bracket.")
        raise self._fault(token, "A number, a name or an opening bracket is needed here.")

    def _call(self, function: _Token) -> Node:
        name, opening = function.text, self._next
        if not self._take("("):
            raise self._fault(function, f"{name} is a function, so brackets must follow it.")
        arguments = [self._sum()]
        while self._take(","):
            arguments.append(self._sum())
        self._close(opening)
        if name in ("min", "max") and len(arguments) > 2:
            return reduce(lambda first, second: Node(name, (first, second)), arguments)
        if len(arguments) != (wanted := FUNCTIONS[name].nin):
            raise self._fault(function, f"{name} takes {counted(wanted, 'value')}, not {len(arguments)}.")
        return Node(name, tuple(arguments))

    def _named(self, token: _Token) -> Node:
        name = token.text
        if name in self._kernels:
            return self._kernels[name]
        if name in _LEAVES:
            return Node(name)
        if feature := _FEATURE.fullmatch(name):
            if not int(feature[2]):
                raise self._fault(token, "Features are counted from 1, as in x1 and z1.")
            return Node(feature[1], value=int(feature[2]))
        if name in ("x", "z", "y"):
            raise self._fault(token, "Reach the points x and z through dot, dist, or their features x1, z1, x2, ….")
        if like := get_close_matches(name, [*_LEAVES, *self._kernels, *FUNCTIONS], 1, 0.7):
            raise self._fault(token, f"There is no name “{name}”. The nearest is {like[0]}.")
        raise self._fault(token, f"There is no name “{name}”. Use dot, dist, x1, z1, gamma or a kernel's name.")

    def _close(self, opening: _Token) -> None:
        if self._next.kind == "end":
            raise self._fault(opening, "This bracket is never closed.")
        if not self._take(")"):
            raise self._out_of_place()

    def _out_of_place(self) -> FormulaError:
        """For a token that follows a whole value, and does not go on from it."""
        token = self._next
        if token.kind == "other":
            return self._foreign(token)
        if token.text == ")":
            return self._fault(token, "This bracket was never opened.")
        if token.text == ",":
            return self._fault(token, "A comma only parts a function's values. Write decimals with a point.")
        return self._fault(token, "An operator is missing before this. Write a product with *.")

    def _foreign(self, token: _Token) -> FormulaError:
        return self._fault(token, "A formula cannot hold this sign. It has + - * / ^ and round brackets.")

    def _fault(self, token: _Token, cause: str) -> FormulaError:
        return FormulaError(self._formula, token.start, token.end, cause)
