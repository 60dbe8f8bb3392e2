"""Erased ids stay out only with the secret key that hashed them, so a missing key is never passed over."""

import pytest

from tests.support.instance import Instance

ERASE_ANN = "from accounts.erasure import erase_user; erase_user(User.objects.create(ref='ann'))"
SIGN_IN = "from django.test import Client; Client().force_login(User.objects.create(ref='bea'))"


@pytest.fixture
def old(instance):
    """On SQLite, with a key of its own."""
    instance.env.update(DATABASE_URL="", SECRET_KEY="the old key")
    instance.run("migrate")
    return instance


@pytest.fixture
def new(tmp_path_factory, migrated_instance):
    made = Instance(tmp_path_factory.mktemp("new"), migrated_instance)
    made.env["SECRET_KEY"] = "the new key"
    yield made
    made.close()


def load_ann(instance):
    (instance.folder / "users.csv").write_text("id\nann\n")
    return instance.run("ingest", "profiles", "users.csv", check=False)


def lets_ann_in(instance):
    assert load_ann(instance).returncode == 0
    return bool(instance.sql("SELECT 1 FROM accounts_user WHERE ref = 'ann'"))


def backup_of(instance):
    instance.run("backup", "copy.sqlite3")
    return instance.folder / "copy.sqlite3"


def as_released(instance):
    """The instance's database, with the tables for builds and keys as release 0.1.0 had them."""
    instance.run("migrate", "accounts", "0002")
    instance.run("migrate", "builds", "0002")
    return instance.home / "kindred.sqlite3"


def test_backup_made_with_another_key_is_refused_until_that_key_is_a_fallback(old, new):
    old.run("shell", "-c", ERASE_ANN)
    backup = backup_of(old)

    refused = new.run("restore", backup, check=False)

    assert (refused.returncode, "was made with another secret key" in refused.stderr) == (1, True)
    assert new.sql("SELECT 1 FROM accounts_eraseduser") == []
    new.env["SECRET_KEY_FALLBACKS"] = "the old key"
    assert new.run("restore", backup).stderr == ""
    assert not lets_ann_in(new)


@pytest.mark.parametrize("erased", [True, False])
def test_backup_whose_key_is_lost_is_restored_when_asked_and_the_site_then_runs(old, new, erased):
    old.run("shell", "-c", ERASE_ANN if erased else "pass")
    backup = backup_of(old)
    assert "--ignore-secret-key" in new.run("restore", backup, check=False).stderr

    done = new.run("restore", backup, "--ignore-secret-key")

    assert "no longer kept out" in done.stderr
    assert lets_ann_in(new)


def test_released_backup_that_cannot_be_checked_is_upgraded_and_restored_with_a_warning(old, new):
    old.run("shell", "-c", ERASE_ANN)
    backup = as_released(old)
    before = backup.read_bytes()
    new.env["SECRET_KEY"] = "the old key"

    done = new.run("restore", backup)

    assert "does not say which secret key it was made with" in done.stderr
    assert not lets_ann_in(new)
    assert backup.read_bytes() == before
    assert not list(new.home.glob("restore-*"))


def test_released_backup_is_checked_by_its_sessions(old, new):
    old.run("shell", "-c", SIGN_IN)
    backup = as_released(old)

    assert "was made with another secret key" in new.run("restore", backup, check=False).stderr

    new.env["SECRET_KEY_FALLBACKS"] = "the old key"
    assert new.run("restore", backup).stderr == ""
    assert new.sql("SELECT ref FROM accounts_user") == [("bea",)]


@pytest.mark.parametrize("released", [False, True])
def test_key_that_changes_under_a_database_with_erased_ids_is_refused(instance, released):
    instance.env["SECRET_KEY"] = "the old key"
    instance.run("shell", "-c", ERASE_ANN)
    if released:
        as_released(instance)
        instance.run("migrate")

    instance.env["SECRET_KEY"] = "the new key"

    for refused in (load_ann(instance), instance.run("serve", "--only", "scheduler", check=False)):
        assert (refused.returncode, "under another secret key" in refused.stderr) == (1, True)
    instance.env["SECRET_KEY_FALLBACKS"] = "the old key"
    assert not lets_ann_in(instance)
    del instance.env["SECRET_KEY_FALLBACKS"]
    assert "no longer kept out" in instance.run("forgetkeys").stdout
    assert lets_ann_in(instance)


def test_key_that_hashed_no_id_may_change(old, new):
    assert lets_ann_in(old)

    old.env["SECRET_KEY"] = "the new key"

    assert lets_ann_in(old)
    assert new.run("restore", backup_of(old)).stderr == ""
