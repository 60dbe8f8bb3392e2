import pytest

from tests.support.search import Board


@pytest.fixture(params=["unbuilt", "past the cap", "built", "encoder"])
def board(request, api, monkeypatch):
    """A search gives the same answers whether its jobs are in a build, in the overlay, or too many for that."""
    if request.param == "encoder":
        request.getfixturevalue("encoder")
    if request.param == "past the cap":
        monkeypatch.setattr("recommender.serving.job_overlay.MAX_CHANGED", 0)
    return Board(api, request.param)


@pytest.fixture
def unbuilt(api):
    return Board(api, "unbuilt")


@pytest.fixture
def with_encoder(api, encoder):
    return Board(api, "encoder")
