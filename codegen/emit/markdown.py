"""Writing Markdown in which an author's text shows as it was meant."""

from __future__ import annotations

import html
import re
import textwrap

_BLOCKS = re.compile(
    r"""
    ^(?P<fence>`{3,}|~{3,}) (?P<language>[\w+-]*) \n (?P<fenced>(?:.*\n)*?) (?P=fence) [ ]*$
    | (?:\A|(?<=\n\n)) (?: (?P<session>>>>[ ].*(?:\n.+)*) | (?P<indented>[ ]{4}.*(?:\n[ ]{4}.*)*) )
    | ^\$\$ (?P<maths>(?:[^$\n]|\n(?!\n))+) \$\$ [ ]*$
    """,
    re.MULTILINE | re.VERBOSE,
)
_SPANS = re.compile(
    r"""( (?<!`)(`{1,2})(?!`) (?:(?!\n\s*\n|```|~~~).)+? (?<!`)\2(?!`)
        | (?<![\w$]) \$ [^\s$`] (?:[^$`\n]*[^\s$`\\])? \$ (?![\w$]) )""",
    re.DOTALL | re.VERBOSE,
)
# What Markdown would swallow: escapes, stray fences, dollars, a star inside a word, and
# `f[i](x)`, since only a web address or another op's page makes a link.
_LITERAL = re.compile(r"[\\$`]|~(?=~)|(?<=[\w)])\*(?=[\w(])|\](?=:|\((?!https?://|\w+\.md[#)]))")
_MARKUP = re.compile(r"[^\w\s.,-]|(?<![a-zA-Z0-9])_")


def prose(text: str) -> str:
    """Pass an author's Markdown, code and maths through. HTML and backslashes stay text."""
    parts, start = [], 0
    for match in _BLOCKS.finditer(text):
        parts += [_inline(text[start : match.start()]), _block_of(match)]
        start = match.end()
    return "".join([*parts, _inline(text[start:])])


def _block_of(match: re.Match[str]) -> str:
    if match["maths"]:
        return f"\n$$\n{match['maths'].strip()}\n$$\n"
    if match["fence"]:
        return block(match["fenced"].removesuffix("\n"), match["language"])
    return block(textwrap.dedent(match[0]), "pycon" if match["session"] else "")


def _inline(text: str) -> str:
    pieces = _SPANS.split(text)  # plain text, a span, its backticks, plain text, ...
    plain = (_LITERAL.sub(r"\\\g<0>", html.escape(piece, quote=False)) for piece in pieces[::3])
    return "".join(a + b for a, b in zip(plain, [*pieces[1::3], ""], strict=True))


def cell(text: str) -> str:
    """Write prose for a table cell."""
    return _inline(" ".join(text.split())).replace("|", r"\|")


def plain(text: str) -> str:
    """Write text in which nothing is markup."""
    return _MARKUP.sub(lambda match: f"&#{ord(match[0])};", " ".join(text.split()))


def _fence_for(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall(r"`+", text))])


def code(text: str) -> str:
    """Write inline code that is safe in a table cell."""
    text = " ".join(text.split()).replace("|", r"\|")
    fence = _fence_for(text, 1)
    return f"{fence} {text} {fence}" if "`" in text else f"{fence}{text}{fence}"


def block(text: str, language: str = "") -> str:
    """Write a code block."""
    fence = _fence_for(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"
