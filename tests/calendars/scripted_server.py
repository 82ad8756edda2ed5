"""A small HTTP server on loopback, for the replies that Radicale cannot give."""

from server_fixtures.quirky_proxy import Proxy


class ScriptedServer(Proxy):
    def __init__(self, behind=None, certificate=None):
        self._script = []
        super().__init__(behind, certificate)

    def answer(self, words, status, body="", headers=None, when=lambda request: True):
        """Answers each request that has those words in its method, path or body. The latest rule wins."""
        self._script.insert(0, (words, when, (status, body, headers or {})))

    def stop_answering(self):
        """Connections are still accepted."""
        self._http.shutdown()

    def reply_to(self, request):
        for words, when, reply in self._script:
            if words in str(request) and when(request):
                return reply
        return super().reply_to(request) if self.behind else (404, "", {})


def multistatus(*responses):
    namespaces = 'xmlns="DAV:" xmlns:C="urn:ietf:params:xml:ns:caldav"'
    return f"<multistatus {namespaces}>{''.join(responses)}</multistatus>"


def found(href, properties):
    status = "<status>HTTP/1.1 200 OK</status>"
    return f"<response><href>{href}</href><propstat><prop>{properties}</prop>{status}</propstat></response>"


def failed(href, status):
    return f"<response><href>{href}</href><status>HTTP/1.1 {status} No</status></response>"
