"""`telegram`."""

import gc
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

import click

from tool.cli.call import Call
from tool.cli.output import Result, presented
from tool.cli.terminal import Column, Terminal
from tool.core import config
from tool.core.errors import ToolError
from tool.core.names import counted
from tool.core.text import outside_text
from tool.net.terms import Unavailable
from tool.notify.telegram import chat, token

if TYPE_CHECKING:
    from tool.notify.bot_api import BotApi


@click.group()
def telegram() -> None:
    """Reports and answers on your phone."""


@contextmanager
def _connected() -> Iterator["BotApi"]:
    from tool.notify.bot_api import BotApi

    if not token():
        raise ToolError(
            "not_configured",
            "No Telegram bot is set. Send /newbot to @BotFather in Telegram, and put the token that it gives in "
            f"TOOL_TELEGRAM_TOKEN, or as `token` under [telegram] in {config.config_path()}. "
            "Then run `tool telegram test`.",
        )
    try:
        with BotApi(token()) as api:
            yield api
    except Unavailable as failure:
        raise ToolError("telegram_unavailable", f"{failure}.") from None


@telegram.command()
@presented
def test(call: Call) -> Result:
    """Send a test message. With no chat set, list those that have written to your bot, to find yours.

    \b
    Example:
      tool telegram test
    """
    with _connected() as api:
        bot = api.name()
        if chat():
            api.send_message(chat(), "Thesisbook can reach this chat.")
        writers = (
            {}
            if chat()
            else {each.message.chat.id: each.message.chat for each in api.updates() if each.message}
        )
    chats = [
        {
            "id": each.id,
            "name": outside_text(each.title or each.first_name, 60),
            "username": outside_text(each.username, 60),
        }
        for each in writers.values()
    ]

    def view(terminal: Terminal, _: object) -> None:
        terminal.table(chats, Column("Chat", "id"), Column("Name", "name"), Column("User name", "username"))
        terminal.paragraph(advice, colour="green" if chat() else None)

    if chat():
        advice = f"@{bot} sent a message to chat {chat()}. `tool telegram listen` makes it answer commands."
    elif chats:
        advice = (
            "Anyone can write to a bot, so be sure which chat is yours. Put its number in TOOL_TELEGRAM_CHAT, or as "
            f"`chat` under [telegram] in {config.config_path()}, and run this again."
        )
    else:
        advice = (
            f"The token works. Send any message to @{bot} in Telegram, and run this again to find your chat."
        )
    return Result({"bot": bot, "sent": bool(chat()), "chats": chats}, view, meta={"advice": advice})


@telegram.command()
@click.option("--once", is_flag=True, help="Answer what is waiting, and exit.")
@presented
def listen(call: Call, once: bool) -> Result:
    """Answer /status, /review, /plan, /harvest, /why SYMBOL and /ask QUESTION, from your own chat only.

    It runs until Ctrl-C. After a restart it goes on where it stopped.

    \b
    Example:
      tool telegram listen --once
    """
    from tool.automation.bot import Listener
    from tool.automation.bot_journal import journal_of
    from tool.cli.bot_answers import answer

    root, log = call.book.root, Terminal(sys.stderr, {}).line
    with _connected() as api:
        if not chat().removeprefix("-").isdecimal():
            message = "TOOL_TELEGRAM_CHAT must be your chat's number. With it unset, `tool telegram test` finds that."
            raise ToolError("not_configured", message)
        with journal_of(token(), chat()) as journal:
            listener = Listener(api, journal, partial(answer, root), log)
            with _long_lived():
                if once:
                    listener.drain()
                else:
                    log(f"Answering chat {chat()} from {root}. Ctrl-C stops.")
                    listener.listen()

    def view(terminal: Terminal, _: object) -> None:
        terminal.line(
            f"Answered {counted(listener.answered, 'message')}, and ignored {listener.ignored} from other chats."
        )

    return Result({"answered": listener.answered, "ignored": listener.ignored}, view)


@contextmanager
def _long_lived() -> Iterator[None]:
    """Garbage is collected, and a service manager's stop is like Ctrl-C, so that it ends a running agent too."""
    gc.enable()
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with suppress(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGTERM, before)
