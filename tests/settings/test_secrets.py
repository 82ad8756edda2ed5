import json
import sys
import traceback

import pytest

from freebusy_itip._adapters.secrets import from_command
from freebusy_itip._core.model.errors import BadSettings, TryLater


def python(script):
    return f"password_command = {json.dumps([sys.executable, '-c', script])}"


def test_a_variable_is_read_at_each_login_and_not_before(load, monkeypatch):
    monkeypatch.delenv("CALDAV_PASSWORD", raising=False)
    secret = load(calendar='password_env = "CALDAV_PASSWORD"').calendar.login.secret
    with pytest.raises(BadSettings, match=r"calendar\.password_env.*CALDAV_PASSWORD is not set"):
        secret()
    monkeypatch.setenv("CALDAV_PASSWORD", " two words\r")
    assert secret() == " two words"


@pytest.mark.parametrize("key", ["password_env", "password_command"])
def test_a_password_typed_in_place_of_a_name_is_not_repeated(load, key):
    secret = load(calendar=f'{key} = "hunter2"').calendar.login.secret
    with pytest.raises(BadSettings, match=key) as error:
        secret()
    assert "hunter2" not in "".join(traceback.format_exception(error.value))


def test_a_command_gives_its_first_line_afresh_and_runs_beside_the_file(load, file):
    secret = load(calendar=python("print(open('token').read())")).calendar.login.secret
    for token in ("first", "second"):
        (file.parent / "token").write_text(f"{token}\nuser: renee")
        assert secret() == token


def test_a_command_runs_without_a_shell(load):
    assert load(calendar="""password_command = 'echo "$HOME  x" *'""").calendar.login.secret() == "$HOME  x *"


@pytest.mark.parametrize(
    ("script", "cause"),
    [("print('hunter2'); exit('hunter2')", "status 1"), ("print(); print('hunter2')", "first line")],
)
def test_a_failed_command_means_try_later_and_its_output_goes_nowhere(load, capfd, script, cause):
    secret = load(calendar=python(script)).calendar.login.secret
    with pytest.raises(TryLater, match=cause) as error:
        secret()
    assert "hunter2" not in str(error.value) + "".join(capfd.readouterr())


def test_a_command_that_hangs_is_given_up(tmp_path):
    secret = from_command(
        [sys.executable, "-c", "import time; time.sleep(60)"], tmp_path, "key", seconds=0.05
    )
    with pytest.raises(TryLater, match="did not finish"):
        secret()
