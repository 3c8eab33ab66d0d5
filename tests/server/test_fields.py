"""The service lists stored fields, and cuts pictures from their files."""

import pytest

from cases.stored import hdf5, newest, painted
from cases.test_slice import Frame
from driver import wait_until
from server.harness import message_of

PLANE = {"field": "u", "normal": [1, 2, 0.5], "offset": 0.6, "pixels": 48}


@pytest.fixture(scope="module")
def stored(service, module_weald):
    packed = hdf5(codec={"type": "wavelet", "tolerance": 1e-9})
    case = painted(3, 5, "sin(3 * x + y * z)", packed, hdf5("torn"), {"type": "slice", **PLANE})
    run = module_weald.run(case, ranks=2, folder=service.data / "stored")
    newest(run, "torn").write_bytes(b"\x89HDF\r\n\x1a\n")
    wait_until(lambda: service.runs(search="stored"))
    return run, f"runs/{service.runs(search='stored')[0]['id']}/fields"


def test_list_describes_each_output_or_says_why_not(service, stored):
    packed, torn = service.get(stored[1])["outputs"]
    assert (packed["steps"], packed["times"], packed["newest"]["high"]) == ([0], [0], [1, 1, 1])
    assert packed["newest"]["fields"]["u"]["ratio"] == stored[0].results["hdf5"]["ratio"]
    assert torn["error"].startswith("torn-0000000000.h5 is damaged")


def test_cut_is_the_picture_that_the_run_drew(service, stored, tmp_path):
    run, route = stored
    reply = service.user.get(f"/api/v1/{route}/hdf5/0/slice", params=PLANE | {"normal": "1,2,0.5"})
    (tmp_path / "cut").write_bytes(reply.content)
    cut, drawn = Frame(tmp_path / "cut"), Frame(run.folder / "fields/frames/slice/0000000000.slice")
    assert cut.values == pytest.approx(drawn.values, abs=2 * drawn.precision, nan_ok=True)
    assert cut.segments == pytest.approx(drawn.segments, abs=1e-4)


@pytest.mark.parametrize(
    ("path", "query", "status", "words"),
    [
        ("hdf5/1", {}, 404, "no file of this step"),
        ("other/0", {}, 404, "no file of this step"),
        ("torn/0", {}, 422, "is damaged"),
        ("hdf5/0", {"field": "v"}, 422, 'has no field "v"'),
        ("hdf5/0", {"offset": 2}, 422, "from 0 to 1"),
        ("hdf5/0", {"offset": "nan"}, 422, "offset"),
        ("hdf5/0", {"normal": "0,0,0"}, 422, "normal must be"),
        ("hdf5/0", {"pixels": 1}, 422, "pixels"),
    ],
)
def test_faulty_cuts_are_explained(service, stored, path, query, status, words):
    reply = service.user.get(f"/api/v1/{stored[1]}/{path}/slice", params={"field": "u"} | query)
    assert words in message_of(reply, status)
