"""Markdown and LaTeX, behind the few things that a worked solution or an exercise needs from either."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from svmviz.core.notation import printable
from svmviz.scene.blocks import Block, Display, Heading, Paragraph, Tabular
from svmviz.scene.formulas import SEALED, TEX_SYMBOLS, tex, unsealed

_PROSE = str.maketrans(
    {sign: rf"\ensuremath{{{maths}}}" for sign, maths in (TEX_SYMBOLS | {"−": "-", "*": "^*"}).items()}
    | {sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '\\{}^~_<>|"`'}
    | {sign: f"\\{sign}" for sign in "#$%&"}
)


class Markdown:
    """Every method but `text`, `prose` and `blocks` takes text that is marked up already."""

    def text(self, plain: str) -> str:
        """Any text, such as a user's label, shown as it is."""
        return re.sub(r"[\\`*_\[\]<>|$#&~]", r"\\\g<0>", printable(plain))

    def prose(self, words: str) -> str:
        """Words in which formulas stand between $ signs."""
        return "".join(
            self._maths(part) if k % 2 else self.text(unsealed(part)) for k, part in enumerate(words.split("$"))
        )

    def _maths(self, formula: str) -> str:
        """A user's words interrupt it as text, since every renderer of maths has its own idea of escaping."""
        parts = [part.strip() for part in SEALED.split(formula)]
        return " ".join(
            self.text(unsealed(part)) if k % 2 else f"${'{}' * (k > 0)}{tex(part).strip()}$"
            for k, part in enumerate(parts)
            if part
        )

    def blocks(self, blocks: Iterable[Block]) -> list[str]:
        return list(map(self._block, blocks))

    def _block(self, block: Block) -> str:
        match block:
            case Heading(title):
                return self.heading(self.prose(title))
            case Paragraph(text, strong):
                return self.strong(self.prose(text)) if strong else self.prose(text)
            case Display(lines):
                return self.display([self.prose(line) for line in lines])
            case Tabular(header, rows):
                return self.table(list(map(self.prose, header)), [list(map(self.prose, row)) for row in rows])

    def strong(self, text: str) -> str:
        return f"**{text}**"

    def display(self, lines: Sequence[str]) -> str:
        """Its formulas stay inline, because only those wrap."""
        return "\n>\n".join(f"> {line}" for line in lines)

    def heading(self, title: str) -> str:
        return f"## {title}"

    def code(self, lines: Sequence[str]) -> str:
        """Plain ASCII, to be typed as it stands."""
        return "\n".join(["```", *lines, "```"])

    def equations(self, rows: Sequence[str]) -> str:
        return "$$\n\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}\n$$"

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["--:"] * len(header), *rows])

    def document(self, title: str, blocks: Sequence[str]) -> str:
        return "\n\n".join([f"# {title}", *blocks]) + "\n"


class Latex(Markdown):
    def text(self, plain: str) -> str:
        return printable(plain).translate(_PROSE)

    def strong(self, text: str) -> str:
        return rf"\textbf{{{text}}}"

    def display(self, lines: Sequence[str]) -> str:
        return "\\begin{quote}\\raggedright\n" + "\n\n".join(lines) + "\n\\end{quote}"

    def heading(self, title: str) -> str:
        return rf"\subsection*{{{title}}}"

    def code(self, lines: Sequence[str]) -> str:
        return "\n".join([r"{\small\begin{verbatim}", *lines, r"\end{verbatim}}"])

    def equations(self, rows: Sequence[str]) -> str:
        return "\\begin{align*}\n" + " \\\\\n".join(rows) + "\n\\end{align*}"

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
        head, *body = (" & ".join(row) + r" \\" for row in [header, *rows])
        return "\n".join([rf"\begin{{longtable}}{{{'r' * len(header)}}}", head, r"\hline", *body, r"\end{longtable}"])

    def document(self, title: str, blocks: Sequence[str]) -> str:
        body = "\n\n".join([rf"\section*{{{title}}}", *blocks])
        preamble = [
            r"\documentclass{article}",
            r"\usepackage[margin=2cm]{geometry}",
            r"\usepackage{amsmath,iftex,longtable}",
            r"\allowdisplaybreaks\raggedright\setlength{\parskip}{1ex}",
            *_foreign_letters(body),
        ]
        return "\n".join([*preamble, r"\begin{document}", body, r"\end{document}", ""])


def _foreign_letters(body: str) -> list[str]:
    """pdfLaTeX stops at a letter that it lacks, so it is given the letter's code to print instead."""
    foreign = sorted(sign for sign in set(body) if not unicodedata.normalize("NFD", sign)[0].isascii() or sign > "ÿ")
    if not foreign:
        return []
    codes = [rf"\DeclareUnicodeCharacter{{{ord(sign):04X}}}{{[U+{ord(sign):04X}]}}" for sign in foreign]
    wide = any(unicodedata.east_asian_width(sign) == "W" for sign in foreign)
    fonts = rf"\else\usepackage{{{'ctex' if wide else 'fontspec'}}}\fi"
    return ["% Compile with XeLaTeX to see the labels in their own script.", r"\ifPDFTeX", *codes, fonts]
