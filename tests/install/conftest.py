"""Here a test sees none of the variables that would lead `weald` to the build or to a site."""

import os

import pytest

from driver import Weald


@pytest.fixture
def weald(tmp_path):
    with Weald(tmp_path) as command:
        command.environment = {
            key: value for key, value in os.environ.items() if not key.startswith("WEALD")
        } | {"WEALD_SITE": os.devnull}
        yield command
