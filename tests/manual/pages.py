"""The manual's pages, as Markdown's tokens."""

from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from driver import ROOT

DOCS = ROOT / "docs"
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.rglob("*.md")])


def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))
