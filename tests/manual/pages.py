"""The manual's pages, as Markdown's tokens."""

import functools
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from markdown_it.token import Token

from driver import ROOT

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md")])

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


@functools.cache
def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline_tokens_of(page: Path) -> list[Token]:
    return [child for token in tokens_of(page) for child in token.children or []]


def code_of(page: Path) -> list[str]:
    """Each span of code, and each line of a block of commands."""
    spans = [token.content for token in inline_tokens_of(page) if token.type == "code_inline"]
    blocks = [token.content for token in tokens_of(page) if token.info == "sh"]
    return spans + "".join(blocks).replace("\\\n", " ").splitlines()
