"""An editor's side of the language server protocol, over the pipes of a real `tool lsp`."""

import json
import os
import queue
import subprocess
import sys
import threading
from itertools import count
from pathlib import Path

import tool


class Editor:
    def __init__(self, folder, **capabilities):
        paths = [str(Path(tool.__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
        env = os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
        self.process = subprocess.Popen(
            [sys.executable, "-m", "tool", "lsp"],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._numbers, self._inbox = count(1), queue.Queue()
        threading.Thread(target=self._listen, daemon=True).start()
        self.ask("initialize", processId=None, rootUri=None, capabilities=capabilities)
        self.tell("initialized")

    def _listen(self):
        while header := self.process.stdout.readline():
            while self.process.stdout.readline().strip():
                pass
            self._inbox.put(json.loads(self.process.stdout.read(int(header.split(b":")[1]))))

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def _wait(self, is_wanted):
        while not is_wanted(message := self._inbox.get(timeout=60)):
            assert message.get("method") != "window/showMessage", message
        return message

    def tell(self, method, **params):
        self._send(method=method, params=params)

    def ask(self, method, **params):
        number = next(self._numbers)
        self._send(id=number, method=method, **({"params": params} if params else {}))
        reply = self._wait(lambda message: message.get("id") == number)
        assert "error" not in reply, reply
        return reply["result"]

    def at(self, method, file, line, character):
        position = {"line": line, "character": character}
        return self.ask(f"textDocument/{method}", textDocument={"uri": file.as_uri()}, position=position)

    def diagnostics(self, file, version=None):
        """The next that are published for the file."""

        def is_wanted(message):
            params = message.get("params", {})
            return params.get("uri") == file.as_uri() and version in (None, params.get("version"))

        return self._wait(is_wanted)["params"]["diagnostics"]

    def open(self, file, text, wait=True):
        version = next(self._numbers)
        document = {"uri": file.as_uri(), "languageId": "yaml", "version": version, "text": text}
        self.tell("textDocument/didOpen", textDocument=document)
        return self.diagnostics(file, version) if wait else None

    def type(self, file, text):
        document = {"uri": file.as_uri(), "version": next(self._numbers)}
        self.tell("textDocument/didChange", textDocument=document, contentChanges=[{"text": text}])
        return self.diagnostics(file, document["version"])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self.process:
            try:
                self.ask("shutdown")
                self._send(method="exit")
                self.process.stdin.close()
                assert self.process.wait(30) == 0
            finally:
                self.process.kill()
