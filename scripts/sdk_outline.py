"""Cuts a header of the SDK down to its public declarations and their comments.

It goes by the layout that clang-format gives, which keeps every comment in its place.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_LITERAL = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])\'|//.*')
_SCOPE = re.compile(r"\s*(template <.*>\s*)?(class|struct|enum|union) ", re.DOTALL)
_ATTRIBUTE = re.compile(r"\[\[[\w:, ]+\]\] |\binline ")
# What only the boundary and the SDK itself use.
_PLUMBING = re.compile(
    r"detail::|\bweald_\w+\*|\bweald_plugin&|_calls\b| kind = |= delete|\bfriend |\s~\w+\("
)


@dataclass(frozen=True)
class Outline:
    introduction: str
    declarations: str

    @property
    def is_internal(self) -> bool:
        return "Internal:" in self.introduction


def outline_of(header: str) -> Outline:
    opening, _, rest = header.partition("#pragma once\n")
    rest = re.sub(r"(?ms)^namespace detail \{$.*?^\}  // namespace detail$", "", rest)
    rest = re.sub(r"(?m)^(#define \w+\(.*?\))(.*\\\n)*.*$", r"\1;", rest)
    rest = re.sub(r"(?m)^(#(?!define \w+\().*|namespace .*\{|\}  // namespace.*)\n", "", rest)
    rest = re.sub(r"(?ms)^( *)private:$.*?^(?=\1\};|\1public:|\1protected:)", "", rest)
    text = "\n".join(_declarations(iter(rest.splitlines())))
    text = re.sub(r"(?m)^(#define .*);$", r"\1", text)
    text = re.sub(r"\n\n+(?= *\};)|(?<=:)\n\n+", "\n", re.sub(r"\n{3,}", "\n\n", text))
    introduction = re.sub(r"(?m)^//( |$)", "", opening)
    return Outline(re.sub(r"(?m)^  (?=\S)", "    ", introduction).strip(), text.strip())


def _declarations(lines: Iterator[str]) -> Iterator[str]:
    comments: list[str] = []
    for line in lines:
        if line.lstrip().startswith("//"):
            comments.append(line)
            continue
        declaration = _declaration_from(line, lines) if line.strip() else ""
        if not _PLUMBING.search(_code(declaration)):
            yield from comments
            yield _ATTRIBUTE.sub("", declaration)
        comments.clear()


def _declaration_from(text: str, lines: Iterator[str]) -> str:
    """The statement that begins with this line, without a function's body."""
    while not _is_whole(text):
        text += "\n" + next(lines)
    code = _code(text).rstrip()
    if _SCOPE.match(code) or not code.endswith("}"):
        return text
    depth = 0
    for index, letter in enumerate(code):
        depth += (letter == "(") - (letter == ")")
        if depth == 0 and (letter == "{" or code.startswith(" : ", index)):
            return text[:index].rstrip() + ";" + text[len(code) :]
    return text


def _is_whole(text: str) -> bool:
    code = _code(text).rstrip()
    if _SCOPE.match(code) and code.endswith("{"):
        return not code.lstrip().startswith("enum")
    is_closed = code.count("{") <= code.count("}") and code.count("(") == code.count(")")
    return is_closed and code.endswith((";", "}", "public:", "protected:"))


def _code(text: str) -> str:
    """Of the same length, with blanks for comments and literals."""
    return _LITERAL.sub(lambda found: " " * len(found[0]), text)
