import sys
from unittest.mock import Mock

from freebusy_itip._frontends.demo.scenes.assistants import two_assistants


def test_without_the_extra_the_scene_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "a2a", None)
    two_assistants(tell := Mock(spec=["say"]))
    assert 'pip install ".[demo,a2a]"' in tell.say.call_args.args[0]
