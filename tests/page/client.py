"""The requests that the page makes."""

import json
import re
import time
import urllib.error
import urllib.request

PATIENCE = 60  # Seconds. Only a failing test waits so long.


class Client:
    def __init__(self, url):
        self.url = url
        self.port = int(re.search(r":(\d+)/", url)[1])

    def open(self, path, body=None, **headers):
        url = path if path.startswith("http") else self.url + path
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        return direct.open(urllib.request.Request(url, body, headers), timeout=PATIENCE)

    def request(self, path, body=None, **headers):
        try:
            with self.open(path, body, **headers) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as error:
            with error:
                return error.code, error.read()

    def act(self, action, status=200, **details):
        code, body = self.request("action", json.dumps({"action": action, **details}).encode())
        assert code == status, body
        return json.loads(body)

    def change(self, action, status=200, **details):
        return self.act(action, status, revision=self.act("state")["revision"], **details)

    def answer(self, row, label, status=200):
        return self.change("answer", status, rows=[row], label=label)

    def answer_questions(self, truth, count):
        rows = []
        for _ in range(count):
            rows.append(self.act("state")["question"]["row"])
            self.answer(rows[-1], str(truth[rows[-1]]))
        return rows

    def fitted(self):
        """The state, once the full fit has caught up."""
        deadline = time.monotonic() + PATIENCE
        while not (state := self.act("state"))["is_fitted"]:
            assert time.monotonic() < deadline and not state["failure"]
            time.sleep(0.02)
        return state
