"""The manual holds together: its links lead somewhere, and lead to every page and example."""

import functools
import itertools
import re
from collections import Counter
from urllib.parse import unquote, urlsplit

from driver import CONFIGS, ROOT
from manual.pages import DOCS, PAGES, each_page, inline_tokens_of, tokens_of


def links_of(page):
    """The file and the anchor of each link and image that stays within the repository."""
    for token in inline_tokens_of(page):
        url = urlsplit(token.attrs.get("href") or token.attrs.get("src") or "")
        if (url.path or url.fragment) and not url.scheme:
            file = (page.parent / unquote(url.path)).resolve() if url.path else page
            yield file, unquote(url.fragment)


@functools.cache
def anchors_of(page):
    """As GitHub names the headings."""
    tokens = tokens_of(page)
    titles = (
        "".join(child.content for child in title.children)
        for opening, title in itertools.pairwise(tokens)
        if opening.type == "heading_open"
    )
    counts = Counter(re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles)
    return {f"{name}-{i}" if i else name for name, count in counts.items() for i in range(count)}


@each_page
def test_links_and_anchors_resolve(page):
    broken = [
        f"{file}#{anchor}"
        for file, anchor in links_of(page)
        if not file.exists() or (anchor and anchor not in anchors_of(file))
    ]
    assert broken == []


def test_readme_leads_to_every_page():
    linked = {file for file, _ in links_of(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_every_example_is_listed():
    listed = {file for file, _ in links_of(DOCS / "examples.md") if file.suffix == ".yaml"}
    assert listed == set(CONFIGS.rglob("*.yaml"))
