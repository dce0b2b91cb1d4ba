"""Telegram's Bot API on loopback, with the limits that its documentation gives."""

import json
from email import message_from_bytes, policy

from support.loopback import Loopback, status

TOKEN = "123456:not-a-real-secret_0"
SECRET = TOKEN.partition(":")[2]
CHAT = 5_000_000_001


def refusal(code, description="No", **parameters):
    body = {"ok": False, "error_code": code, "description": description, "parameters": parameters}
    return status(code, json.dumps(body).encode())


def _success(handler, result):
    status(200, json.dumps({"ok": True, "result": result}).encode())(handler)


class TelegramServer(Loopback):
    """`replies` goes by method. `messages` and `documents` hold what was delivered."""

    def __init__(self):
        super().__init__()
        self.waiting, self.messages, self.documents = [], [], []
        self.next_id = 700
        self.otherwise = refusal(401, "Unauthorized")
        self.replies = {
            "getMe": lambda handler: _success(handler, {"id": 123456, "username": "my_bot"}),
            "getUpdates": self.give_updates,
            "sendMessage": self.take_message,
            "sendDocument": self.take_document,
        }

    def key_of(self, path, query):
        return path.removeprefix(f"/bot{TOKEN}/")

    @property
    def texts(self):
        return [message["text"] for message in self.messages]

    def write(self, *texts, chat=CHAT, name="Ann"):
        for text in texts:
            message = {"message_id": 1, "chat": {"id": chat, "first_name": name}, "text": text}
            self.waiting.append({"update_id": self.next_id, "message": message})
            self.next_id += 1

    def give_updates(self, handler):
        offset = json.loads(handler.body).get("offset", 0)
        self.waiting[:] = [update for update in self.waiting if update["update_id"] >= offset]
        _success(handler, self.waiting[:100])

    def take_message(self, handler):
        message = json.loads(handler.body)
        if not message["text"].strip() or len(message["text"].encode("utf-16-le")) > 2 * 4096:
            return refusal(400, "Bad Request: message is too long")(handler)
        self.messages.append(message)
        return _success(handler, {"message_id": len(self.messages)})

    def take_and_hang_up(self, handler):
        self.messages.append(json.loads(handler.body))

    def take_document(self, handler):
        head = f"Content-Type: {handler.headers['Content-Type']}\r\n\r\n".encode()
        parts = message_from_bytes(head + handler.body, policy=policy.HTTP).iter_parts()
        self.documents += [
            (part.get_filename(), part.get_payload(decode=True)) for part in parts if part.get_filename()
        ]
        _success(handler, {"message_id": 1})
