from datetime import timedelta

import pytest


@pytest.mark.parametrize("lines", ["", 'url = "off"\nmodel = "small"'])
def test_there_is_no_model_unless_one_is_named(load, lines):
    assert load(language_model=lines).language_model is None


@pytest.mark.parametrize("end", ["/v1", "/v1/", "/v1/chat/completions"])
def test_an_address_works_as_providers_print_it(load, monkeypatch, end):
    monkeypatch.setenv("MODEL_KEY", "sesame")
    lines = f'url = "https://llm.example{end}"\nmodel = "small"\ntoken_env = "MODEL_KEY"'
    account = load(language_model=lines).language_model
    assert (account.url, account.model, account.token()) == ("https://llm.example/v1", "small", "sesame")
    assert account.timeout == timedelta(seconds=10)


@pytest.mark.parametrize(
    ("lines", "cure"),
    [
        ('url = "http://llm.example/v1"\nmodel = "small"', "loopback only"),
        ('url = "https://llm.example/v1?key=sesame"\nmodel = "small"', "set token_env"),
        ('url = "https://llm.example/v1"', "needs a model"),
        ('model = "small"', "needs a server"),
        ('api_key = "sesame"', "set token_env"),
        ("timeout = 600", "out of range"),
    ],
)
def test_a_bad_table_names_its_cure_and_no_secret(refusal, lines, cure):
    problem = refusal(language_model=lines)
    assert cure in problem
    assert "sesame" not in problem
