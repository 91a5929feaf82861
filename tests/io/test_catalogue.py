"""Fetching by name, against a server of the test's own."""

import hashlib
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import numpy as np
import pytest
import requests
from support import make_views, real_data

import mvsc_toolbox as mv
from mvsc_toolbox.cli.main import main
from mvsc_toolbox.io import catalogue
from mvsc_toolbox.io.mat.matfile import write_mat

VIEWS, Y = make_views(dims=(64, 20))


@pytest.fixture(autouse=True)
def served(tmp_path, monkeypatch):
    """Point every download at a loopback server, and yield the folder that it serves."""
    folder = tmp_path / "site" / "owner" / "repo" / "abc"
    folder.mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setattr(catalogue, "BASE_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("MVSC_CACHE", str(tmp_path / "cache"))
        yield folder
        server.shutdown()


@pytest.fixture
def toy(served, monkeypatch):
    """The served file of a catalogue that lists only toy sets."""
    file = served / "remote.mat"
    write_mat(file, {"X": VIEWS, "y": Y + 1})
    entry = dict(file="toy.mat", repository="owner/repo", commit="abc", path=file.name)
    entry |= dict(sha256=hashlib.sha256(file.read_bytes()).hexdigest(), credit="A. Maker")
    faces = entry | dict(images=True, first=10, views="X{1}")
    monkeypatch.setattr(catalogue, "catalogue", lambda: {"toy": entry, "faces": faces})
    monkeypatch.delenv("MVSC_DATA", raising=False)
    return file


def test_download_once(toy):
    first = mv.fetch_dataset("toy")
    toy.unlink()
    for data in (first, mv.fetch_dataset("TOY")):
        np.testing.assert_array_equal(data.views[1], VIEWS[1])
        assert data.name == "toy" and "A. Maker" in data.describe()


def test_image_set_comes_as_features(toy):
    data = mv.fetch_dataset("faces")
    assert [view.shape for view in data.views] == [(10, 64), (10, 3304), (10, 6724)]
    np.testing.assert_array_equal(data.views[0], VIEWS[0][:10])
    np.testing.assert_array_equal(data.classes[data.labels], Y[:10] + 1)


def test_command_takes_a_name(toy, capsys):
    assert main(["run", "toy", "--method", "spc"]) == 0
    assert "ACC 1.0000" in capsys.readouterr().out


def test_changed_download_is_not_kept(toy, tmp_path):
    toy.write_bytes(b"something else")
    with pytest.raises(ValueError, match=r"wrong SHA-256\). Get http.* and save it as"):
        mv.fetch_dataset("toy")
    assert not list((tmp_path / "cache").iterdir())


@pytest.mark.parametrize("fault", ["busy", "cut short", "login page"])
def test_a_failed_download_is_tried_again(toy, monkeypatch, fault):
    requested, serve = [], SimpleHTTPRequestHandler.do_GET

    def fail_twice(handler):
        requested.append(handler.path)
        if len(requested) > 2:
            return serve(handler)
        handler.send_response(503 if fault == "busy" else 200)
        handler.send_header("Content-Length", 99 if fault == "cut short" else 6)
        handler.end_headers()
        handler.wfile.write(b"Log in")

    monkeypatch.setattr(SimpleHTTPRequestHandler, "do_GET", fail_twice)
    assert mv.fetch_dataset("toy").n_samples == 60
    assert len(requested) == 3


def test_own_folder_comes_first_and_is_checked(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("MVSC_DATA", str(tmp_path))
    toy.rename(tmp_path / "toy.mat")
    assert mv.fetch_dataset("toy").n_samples == 60
    write_mat(tmp_path / "toy.mat", {"X": VIEWS})
    with pytest.raises(ValueError, match="not the expected file"):
        mv.fetch_dataset("toy")


def test_offline_says_which_file_to_put_where(toy, tmp_path, monkeypatch):
    def offline(*_, **__):
        raise requests.ConnectionError

    monkeypatch.setattr(requests, "get", offline)
    target = re.escape(str(tmp_path / "cache" / "toy.mat"))
    with pytest.raises(OSError, match=rf"owner/repo/abc/remote\.mat and save it as {target}"):
        mv.fetch_dataset("toy")


def test_catalogue_is_pinned():
    assert {"msrc", "yaleb", "yaleb_full", "acm"} < set(mv.list_datasets())
    for entry in catalogue.catalogue().values():
        assert re.fullmatch("[0-9a-f]{40} [0-9a-f]{64}", f"{entry['commit']} {entry['sha256']}")
        assert entry["title"]
    with pytest.raises(ValueError, match="Did you mean 'msrc'"):
        mv.fetch_dataset("msrcv1")


def test_real_yale_is_near_the_published_scores():
    real_data("Yale_64x64.mat")
    data = mv.fetch_dataset("yale")
    result = mv.cluster(data.views, 15, "lt_msc", variant="original", normalize="unit")
    scores = mv.evaluate(data.labels, result.labels)
    assert scores["acc"] > 0.741 - 0.03 and scores["nmi"] > 0.765 - 0.03


def test_name_that_hides_a_folder_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "msrc").mkdir()
    with pytest.warns(UserWarning, match=r"pass \./msrc"):
        assert catalogue.is_dataset_name("msrc")
