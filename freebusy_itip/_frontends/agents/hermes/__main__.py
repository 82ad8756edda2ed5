"""What the plugin and the scheduler's script run."""

import gc
import json
import sys

gc.disable()  # it makes many objects, and lives for a second

from freebusy_itip._frontends.agents.hermes.bridge import respond  # noqa: E402

print(json.dumps(respond(json.load(sys.stdin.buffer))))
gc.freeze()
