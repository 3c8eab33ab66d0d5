"""The files that a launch stores stay readable, and a faulty one is named."""

import json
from pathlib import Path

import pytest

from weald.errors import WealdError
from weald.folder import requests
from weald.folder.run_folder import RunFolder
from weald.launch.settings import LaunchSettings
from weald.launchers import JobRecord, SiteProfile
from weald.launchers.durations import parse_duration, parse_time_limit
from weald.launchers.status import Status, status_of

SAMPLES = RunFolder(Path(__file__).with_name("formats"))


def test_job_and_launch_of_version_1_are_read():
    record = JobRecord.load(SAMPLES)
    assert (record.title, record.job.ranks) == ("Slurm job 4242", 64)
    assert status_of(SAMPLES) == Status("failed", "launch", "No slots.")
    settings = LaunchSettings.load(SAMPLES)
    assert (settings.launcher, settings.image) == ("slurm", Path("/scratch/weald.sif"))


def test_request_is_written_as_version_1(tmp_path):
    request = requests.send_set(RunFolder(tmp_path), ["time.end=2"])
    assert json.loads(request.read_text()) == {"v": 1, "action": "set", "set": ["time.end=2"]}


def test_site_profile_of_version_1_is_read(monkeypatch):
    monkeypatch.setenv("WEALD_SITE", str(SAMPLES.path / "site.ini"))
    assert SiteProfile.load() == SiteProfile(
        image=SAMPLES.path / "images/weald.sif",
        time="12 h",
        account="flow",
        partition="compute",
        signal_before=600,
        launcher="srun --mpi=pmix",
        options=("--qos=long", "--comment=two words"),
    )


def test_quotes_around_a_value_are_dropped(tmp_path, monkeypatch):
    (tmp_path / "site.ini").write_text('[slurm]\naccount = "flow"\noptions = "-N 2 --exclusive"\n')
    monkeypatch.setenv("WEALD_SITE", str(tmp_path / "site.ini"))
    assert SiteProfile.load() == SiteProfile(account="flow", options=("-N", "2", "--exclusive"))


def test_profile_of_the_user_lies_over_that_of_the_installation(tmp_path, monkeypatch):
    for folder, text in [("etc", "time = 1h\naccount = all"), ("own", "account = mine")]:
        (tmp_path / folder / "weald").mkdir(parents=True)
        (tmp_path / folder / "weald/site.ini").write_text(f"[slurm]\n{text}\n")
    monkeypatch.delenv("WEALD_SITE", raising=False)
    monkeypatch.setenv("WEALD_PREFIX", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "own"))
    assert SiteProfile.load() == SiteProfile(time="1h", account="mine")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[slurm]\npartiton = a", 'Did you mean "partition"'),
        ("[slrum]", 'Did you mean "slurm"'),
        ("[slurm]\ntime = soon", "MM:SS"),
        ("[slurm]\nsignal_before = 30", "with its unit"),
        ("[slurm]\noptions = 'open", "quotation"),
        ("[site]\nversion = 2", "version 2"),
        ("time = 1h", "section"),
    ],
)
def test_faulty_profile_is_named(tmp_path, monkeypatch, text, words):
    (tmp_path / "site.ini").write_text(text)
    monkeypatch.setenv("WEALD_SITE", str(tmp_path / "site.ini"))
    with pytest.raises(WealdError, match=f"site.ini: .*{words}"):
        SiteProfile.load()


@pytest.mark.parametrize(
    ("text", "seconds"), [("90 s", 90), ("1.5h", 5400), ("0:10:00", 600), ("2-01:00:01", 176401)]
)
def test_durations(text, seconds):
    assert parse_duration(text, "The limit") == parse_time_limit(text, "The limit") == seconds


@pytest.mark.parametrize(
    ("text", "seconds"), [("30", 1800), ("90:30", 5430), ("1-2", 93600), ("1-02:30", 95400)]
)
def test_only_a_time_limit_may_have_slurms_short_forms(text, seconds):
    assert parse_time_limit(text, "The limit") == seconds
    with pytest.raises(WealdError, match="with its unit"):
        parse_duration(text, "signal_before")
