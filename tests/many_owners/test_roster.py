import pytest

from freebusy_itip._core.model.errors import BadSettings
from freebusy_itip._service.daemon import Roster
from tests.many_owners.firm import Member, write_settings

ANN, BOB = Member("ann"), Member("bob")


@pytest.fixture
def roster(tmp_path):
    return Roster.of_folder(tmp_path)


def test_an_owner_is_found_by_any_of_their_addresses_and_no_other(roster, tmp_path):
    write_settings(tmp_path, ANN, owner={"aliases": ["ann@home.example"]})
    write_settings(tmp_path, BOB, assistant={"email": "ann+for-bob@firm.example"})
    roster.refresh()
    anns = [ANN.agent, ANN.email, "ann+news@firm.example", "ann@home.example"]
    assert [roster.find(address).name for address in anns] == ["ann"] * 4
    assert roster.find("ann+for-bob@firm.example").name == "bob"
    assert roster.find("cy@firm.example") is None


@pytest.mark.parametrize(
    ("bobs", "shared"),
    [
        ({"state_dir": "state/../state/ann"}, "the state folder"),
        ({"state_dir": "link/ann"}, "the state folder"),
        ({"assistant": {"email": ANN.agent.upper()}}, f"the address {ANN.agent}"),
        ({"owner": {"aliases": [ANN.email]}}, f"the address {ANN.email}"),
    ],
)
def test_of_two_newcomers_who_share_something_neither_is_served(roster, tmp_path, bobs, shared):
    (tmp_path / "link").symlink_to("state")
    write_settings(tmp_path, ANN)
    write_settings(tmp_path, BOB, **bobs)
    roster.refresh()
    assert roster.owners == {}
    assert roster.refused["bob"].startswith(f"ann.toml has {shared}")

    (tmp_path / "bob.toml").unlink()
    roster.refresh()
    assert (list(roster.owners), roster.refused) == (["ann"], {})


def test_the_default_state_folder_counts_too(roster, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    write_settings(tmp_path, ANN, state_dir=None)
    roster.refresh()
    write_settings(tmp_path, BOB, state_dir=roster.owners["ann"].settings.state_dir)
    roster.refresh()
    assert list(roster.owners) == ["ann"]
    assert "the state folder" in roster.refused["bob"]


def test_a_bad_change_leaves_the_old_settings_in_use_and_is_logged_once(roster, tmp_path, caplog):
    write_settings(tmp_path, ANN)
    write_settings(tmp_path, BOB)
    roster.refresh()
    write_settings(tmp_path, BOB, assistant={"email": ANN.agent})
    (tmp_path / "ann.toml").write_bytes(b"\xff[")
    roster.refresh()
    write_settings(tmp_path, Member("cy"))
    roster.refresh()
    assert [roster.find(one.agent).name for one in (ANN, BOB)] == ["ann", "bob"]
    assert caplog.text.count("I keep the old ones") == len(roster.refused) == 2


def test_a_renamed_file_is_no_rival_of_its_old_name(roster, tmp_path):
    path = write_settings(tmp_path, ANN)
    roster.refresh()
    path.rename(tmp_path / "anna.toml")
    assert [owner.name for owner in roster.refresh()] == ["ann"]
    assert roster.find(ANN.agent).name == "anna"


def test_a_folder_that_goes_missing_stops_nobody_but_cannot_be_started_on(tmp_path):
    write_settings(tmp_path / "owners", ANN)
    roster = Roster.of_folder(tmp_path / "owners")
    roster.refresh()
    (tmp_path / "owners").rename(tmp_path / "elsewhere")
    assert (roster.refresh(), list(roster.owners)) == ([], ["ann"])
    with pytest.raises(BadSettings, match="Give --owners one that can"):
        Roster.of_folder(tmp_path / "owners")
