import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from core import encoder as site
from core.models import Incident
from recommender.engine import stored
from tests.support.instance import free_port
from text.encoder import Encoder


def cached_vectors(settings):
    with closing(sqlite3.connect(settings.KINDRED_HOME / "vectors.sqlite3")) as cache:
        return cache.execute("SELECT count(*) FROM vectors").fetchone()[0]


def test_like_meanings_are_nearer_than_like_spellings(encoder):
    lawyer, attorney, sawyer = encoder.encode(["lawyer", "attorney", "sawyer"])

    assert lawyer @ attorney > lawyer @ sawyer + 0.2
    assert lawyer @ lawyer == pytest.approx(1, abs=0.01)


def test_text_has_one_vector_whatever_is_encoded_with_it(encoder):
    alone = Encoder.encode(encoder, ["night nurse"])
    among_many = Encoder.encode(encoder, [f"driver of lorry number {n}" for n in range(200)] + ["night nurse"])

    assert np.array_equal(alone[0], among_many[-1])
    assert encoder.encode([]).shape == (0, 384)


def test_text_is_encoded_once_and_forgotten_when_long_unused(encoder, settings, tmp_path, monkeypatch):
    settings.KINDRED_HOME = tmp_path
    first = encoder.encode(["cook", "baker", "cook"])
    assert cached_vectors(settings) == 2
    with closing(sqlite3.connect(tmp_path / "vectors.sqlite3")) as cache, cache:
        cache.execute("UPDATE vectors SET vector = ?", [np.ones(384, np.float16).tobytes()])

    assert np.array_equal(first[0], first[2])
    assert (encoder.encode(["baker"]) == 1).all()

    later = site._today() + site.KEEP_DAYS + 1
    monkeypatch.setattr(site, "_today", lambda: later)
    encoder.encode(["welder"])
    assert cached_vectors(settings) == 1


def test_build_carries_the_encoder(encoder, tmp_path):
    stored.save(encoder, tmp_path)

    carried = stored.load(Encoder, tmp_path)

    assert carried.identity == encoder.identity
    assert carried.encode(["cook"])[0] @ encoder.encode(["cook"])[0] > 0.999


def test_folder_serves_as_the_hub_does(encoder, settings, tmp_path):
    for file in ("tokenizer.json", "onnx/model_quantized.onnx"):
        shutil.copy(hf_hub_download(encoder.name, file, local_files_only=True), tmp_path / Path(file).name)
    settings.KINDRED_ENCODER = str(tmp_path)

    assert site.site_encoder().identity == encoder.identity


@pytest.mark.parametrize(
    ("files", "cause"), [((), "holds none of"), (("model.onnx", "tokenizer.json"), "cannot be run")]
)
def test_folder_without_a_model_is_reported_once(db, settings, tmp_path, files, cause):
    for name in files:
        (tmp_path / name).write_text("not a model")
    settings.KINDRED_ENCODER = str(tmp_path)

    assert (site.site_encoder(), site.site_encoder()) == (None, None)
    assert cause in Incident.objects.get().detail


def test_with_no_hub_a_build_is_made_without_it_and_the_dashboard_says_so(instance, tmp_path):
    hub = {"HF_HOME": str(tmp_path / "hub"), "HF_ENDPOINT": f"http://127.0.0.1:{free_port()}"}
    instance.env |= hub | {"KINDRED_ENCODER": "someone/some-model"}

    instance.run("shell", "--no-imports", "-c", "from core.encoder import site_encoder; site_encoder()")

    assert "someone/some-model is no folder, and could not be fetched" in instance.dashboard()
