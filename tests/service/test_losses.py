"""What the launchers' words, the watchdog and a smaller allocation come to."""

import signal

import pytest

from weald.display.incidents import Incidents
from weald.launch.layout import Layout
from weald.supervisor.diagnosis import diagnose
from weald.supervisor.launcher_words import LauncherWords
from weald.supervisor.loss import Loss, Notices, named_by
from weald.supervisor.roster import Roster
from weald.supervisor.watchdog import Clock, Watchdog

# A spare, the launcher's process 3, has taken the place of rank 1.
PROCESSES = [
    {"rank": rank, "team": 0, "host": host, "pid": 100 + process, "process": process}
    for rank, process, host in [(0, 0, "n1"), (1, 3, "n2.cluster"), (2, 2, "n2.cluster")]
]
HYDRA = "=   PID 102 RUNNING AT n2.cluster\n=   EXIT CODE: 9\nYOUR APPLICATION TERMINATED WITH THE "


@pytest.mark.parametrize(
    ("text", "status", "reason", "ranks"),
    [
        (
            "prterun noticed that process rank 3 with PID 103 on node n2 exited on\n"
            "signal 9 (Killed).",
            137,
            "lost",
            [1],
        ),
        (
            "srun: error: n2: tasks 2-3: Killed\nsrun: error: n1: task 0: Killed",
            137,
            "lost",
            [1, 2],
        ),
        ("srun: error: n2: task 2: Out Of Memory", 1, "lost", [2]),
        ("srun: error: n2: task 2: Exited with exit code 137", 137, "lost", [2]),
        ("srun: error: Node failure on n2", 1, "lost", [1, 2]),
        ("  Remote daemon: [[61,0],1] on node n2", 205, "lost", [1, 2]),
        ("An ORTE daemon has unexpectedly failed after launch and before", 1, "lost", []),
        (HYDRA + "EXIT STRING: Killed (signal 9)", 9, "lost", [2]),
        (HYDRA + "EXIT STRING: Segmentation fault (signal 11)", 139, "defect", [2]),
        (
            "srun: error: n1: task 0: Killed\n"
            "srun: error: n2: task 2: Segmentation fault (core dumped)",
            139,
            "defect",
            [0],
        ),
        (
            "srun: error: n1: task 0: Exited with exit code 1\nsrun: error: n2: tasks 2-3: Killed",
            137,
            "defect",
            [0],
        ),
        ("", -signal.SIGKILL, "lost", []),
    ],
)
def test_launchers_words_tell_a_loss_from_a_defect_and_name_the_ranks(text, status, reason, ranks):
    words = LauncherWords()
    for line in text.splitlines():
        words.read(line)
    assert diagnose(status, True, words, [], is_loss_likely=False).reason == reason
    members = named_by(words, Roster(PROCESSES, owns=lambda _: False))
    assert Loss("rank-lost", 0, members, 0).faults()[0]["ranks"] == ranks


def test_notice_that_an_event_has_overtaken_is_no_new_loss():
    notices = Notices()
    notices.add({"lost": [1], "at": 10.0})
    notices.answer({"type": "fault", "kind": "slow-rank", "timestamp": 11.0})
    assert notices.open
    notices.answer({"type": "fault", "kind": "rank-lost", "timestamp": 12.0})
    notices.add({"lost": [], "at": 11.5})
    assert not notices.open
    notices.add({"lost": [2], "at": 12.5})
    assert [member.rank for member in notices.members()] == [2]


def alarm_after(seconds, *events, stall=None, is_suspicious=False):
    clock = Clock()
    watchdog = Watchdog(stall, clock)
    clock.now += 4  # The set-up.
    for event in events:
        watchdog.follow(event)
    if is_suspicious:
        watchdog.suspect_loss()
    clock.now += seconds
    return (alarm := watchdog.alarm()) and alarm.kind


START, STEP = {"type": "start", "repair": True}, {"type": "step"}
FAULT, RECOVERY = {"type": "fault", "kind": "rank-lost"}, {"type": "recovery"}


def test_set_up_and_recovery_may_take_longer_than_a_step():
    assert alarm_after(4, START, STEP, stall=5) is None
    assert alarm_after(6, START, STEP, stall=5) == "stall"
    for events in ([], [START], [START, STEP, FAULT], [START, STEP, FAULT, RECOVERY]):
        assert alarm_after(40, *events, stall=5) is None
        assert alarm_after(400, *events, stall=5) == "stall"


def test_without_stall_only_a_loss_is_timed():
    assert alarm_after(1e6, START, STEP) is None
    assert alarm_after(1e6, START, STEP, FAULT, RECOVERY) is None
    assert alarm_after(400, START, STEP, FAULT) == "stall"
    assert alarm_after(10, START, STEP, is_suspicious=True) is None
    assert alarm_after(20, START, STEP, is_suspicious=True) == "rank-lost"


def test_relaunch_that_never_starts_is_given_up_even_without_stall():
    clock = Clock()
    watchdog = Watchdog(None, clock)
    watchdog.follow({"type": "start"})
    watchdog.follow({"type": "checkpoint", "seconds": 20})
    watchdog.begin_job()
    clock.now = 1000
    assert watchdog.alarm() is None
    clock.now = 1500
    assert watchdog.alarm().kind == "stall"


def test_time_spent_suspended_does_not_count(monkeypatch):
    monkeypatch.setattr("time.monotonic", lambda: 0.0)
    clock = Clock()
    for moment in (0.25, 0.5, 3600.5, 3600.75):
        monkeypatch.setattr("time.monotonic", lambda moment=moment: moment)
        clock.tick()
    assert 0.75 <= clock.now < 2


@pytest.mark.parametrize(
    ("layout", "slots", "ranks", "processes"),
    [
        (Layout(spares=3, shrink=True), 20, 8, 11),
        (Layout(spares=3, shrink=True), 9, 8, 9),
        (Layout(spares=3, shrink=True), 6, 6, 6),
        (Layout(spares=3), 6, 8, 8),
        (Layout(teams=2, shrink=True), 7, 3, 6),
    ],
)
def test_spares_go_first_and_ranks_only_if_they_may(layout, slots, ranks, processes):
    assert layout.fit(8, slots) == (ranks, processes)


def test_terminal_names_teams_and_says_an_interval_only_when_it_is_news():
    incidents = Incidents()
    incidents.line_for({"type": "start", "processes": [{"team": 0}, {"team": 1}]})
    slow = {"type": "fault", "kind": "slow-rank", "step": 7, "ranks": [0], "team": 1}
    assert "step 7: rank 0 of team 1 is slower" in incidents.line_for(slow)
    checkpoint = {"type": "checkpoint", "level": "memory"}
    lines = [incidents.line_for(checkpoint | {"interval": it}) for it in (2, 2.5, 1.5, 20)]
    assert [line and line.partition(" is ")[2] for line in lines] == ["2.0 s", None, None, "20 s"]
