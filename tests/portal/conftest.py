import pytest

from tests.support.site import fill_board, make_member


@pytest.fixture
def board(api):
    fill_board(api)


@pytest.fixture
def ada(api, board, client):
    """A nurse with five skills. `client` is signed in as her."""
    user = make_member(api)
    client.force_login(user)
    return user


@pytest.fixture
def with_mail(settings):
    settings.KINDRED_HAS_MAIL = True
