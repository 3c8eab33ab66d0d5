"""Each tutorial's commands work, and print what its page says."""

import os

import pytest

from cluster.private_slurm import without_slurm
from manual.pages import DOCS
from manual.reader import follow

TUTORIALS = sorted((DOCS / "tutorials").glob("*.md"))
NEWCOMER = {
    key: value for key, value in without_slurm(os.environ).items() if not key.startswith("WEALD_")
} | {"WEALD_SITE": os.devnull}


@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.stem)
def test_tutorial(page, tmp_path, request):
    variables = {}
    if "--slurm" in page.read_text("utf-8"):
        slurm = request.getfixturevalue("slurm")
        request.addfinalizer(slurm.drain)
        variables = slurm.variables
    follow(page, tmp_path, NEWCOMER | variables)


@pytest.mark.parametrize(
    ("blocks", "complaint"),
    [
        ("```sh\nfalse\ntrue\n```", "exit 1 instead of 0"),
        ("```sh\ntrue  # exits 2\n```", "exit 0 instead of 2"),
        ("```sh\necho 1.25\n```\n```text\n1.3...\n```", "did not print"),
        ("```sh\nseq 2\n```\n```text\n2\n1\n```", "did not print"),
        ("```yaml\ndegree: 3\n```", "nothing tests this block"),
    ],
)
def test_page_that_is_wrong_fails(tmp_path, blocks, complaint):
    page = tmp_path / "page.md"
    page.write_text(blocks)
    with pytest.raises(AssertionError, match=complaint):
        follow(page, tmp_path, NEWCOMER)
