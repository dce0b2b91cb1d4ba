"""E*TRADE and Schwab on loopback, and a keyring in a temporary file. Every reply built here is made up."""

import base64
import hmac
import io
import json
import os
import re
from datetime import datetime
from pathlib import Path
from unittest.mock import patch
from urllib.parse import parse_qsl, quote, unquote, urlsplit
from zoneinfo import ZoneInfo

from keyring.backend import KeyringBackend

from support.loopback import status

KEY, SECRET = "app-key", "hush/app+secret"
NUMBER, OTHER_NUMBER = "83154926", "70001357"
SCHWAB_ACCOUNT, ETRADE_ACCOUNT = "/trader/v1/accounts/HASH0", "/v1/accounts/key_0-A"


class FileKeyring(KeyringBackend):
    # Below every real one, so that it is used only where a test names it.
    priority = -1

    def _path(self, user):
        return Path(os.environ["TEST_KEYRING"]) / user

    def get_password(self, service, user):
        return self._path(user).read_text() if self._path(user).exists() else None

    def set_password(self, service, user, password):
        self._path(user).write_text(password)

    def delete_password(self, service, user):
        self._path(user).unlink()


def log_in(tool, broker, answer="CODE1"):
    with patch("sys.stdin", io.StringIO(f"{answer}\n")):
        return tool(f"auth login {broker}")


def as_json(value):
    return status(200, json.dumps(value).encode())


def oauth1_signature(url, parameters, consumer_secret, token_secret):
    """RFC 5849, section 3.4."""
    pairs = sorted((quote(name, safe=""), quote(value, safe="")) for name, value in parameters.items())
    text = "&".join(quote(part, safe="") for part in ("GET", url, "&".join(map("=".join, pairs))))
    key = f"{quote(consumer_secret, safe='')}&{quote(token_secret, safe='')}"
    return base64.b64encode(hmac.digest(key.encode(), text.encode(), "sha1")).decode()


class Schwab:
    """Serves `rows` by their time, at most 3,000 a request, and only to the latest access token."""

    def __init__(self, server):
        self.server, self.issued, self.is_revoked = server, 0, False
        self.numbers, self.rows, self.positions, self.cash = [NUMBER], [], [], 0
        self.serve("/trader/v1/accounts/accountNumbers", self._numbers)
        self.serve(SCHWAB_ACCOUNT, self._account)
        self.serve(f"{SCHWAB_ACCOUNT}/transactions", self._transactions)
        server.replies["/v1/oauth/token"] = self._token

    def serve(self, path, reply):
        def guarded(handler):
            is_valid = handler.headers["Authorization"] == f"Bearer hush-access-{self.issued}"
            (reply if is_valid and not self.is_revoked else status(401))(handler)

        self.server.replies[path] = guarded

    def _token(self, handler):
        basic = "Basic " + base64.b64encode(f"{KEY}:{SECRET}".encode()).decode()
        grants = (
            {"grant_type": "authorization_code", "code": "CODE1", "redirect_uri": "https://127.0.0.1:8182"},
            {"grant_type": "refresh_token", "refresh_token": "hush-refresh"},
        )
        asked = (handler.command, handler.headers["Authorization"], dict(parse_qsl(handler.body.decode())))
        if self.is_revoked or asked not in [("POST", basic, grant) for grant in grants]:
            return status(400, b'{"error": "invalid_client", "error_description": "hush"}')(handler)
        self.issued += 1
        token = {"access_token": f"hush-access-{self.issued}", "refresh_token": "hush-refresh"}
        return as_json(token | {"expires_in": 1800, "token_type": "Bearer"})(handler)

    def _numbers(self, handler):
        listed = enumerate(self.numbers)
        as_json([{"accountNumber": number, "hashValue": f"HASH{at}"} for at, number in listed])(handler)

    def _account(self, handler):
        account = {"accountNumber": self.numbers[0], "currentBalances": {"cashBalance": self.cash}}
        positions = {"positions": self.positions} if self.positions else {}
        as_json({"securitiesAccount": account | positions})(handler)

    def _transactions(self, handler):
        start, end = (datetime.fromisoformat(handler.query[key]) for key in ("startDate", "endDate"))
        types = handler.query["types"].split(",")
        rows = [
            {"activityId": 1000 + at, "accountNumber": self.numbers[0], **row}
            for at, row in enumerate(self.rows)
            if start <= datetime.fromisoformat(row["time"]) <= end and row["type"] in types
        ]
        (as_json(rows[::-1][:3000]) if (end - start).days <= 365 else status(400))(handler)


def schwab_row(when, type, amount, description="", items=(), **more):
    cash = {"instrument": {"assetType": "CURRENCY", "symbol": "CURRENCY_USD"}, "amount": amount, "cost": 0}
    moment = f"{when}+0000" if "T" in when else f"{when}T15:00:00+0000"
    row = {"time": moment, "tradeDate": moment, "type": type, "status": "VALID", "netAmount": amount}
    return row | {"description": description, "transferItems": list(items) or [cash]} | more


def schwab_trade(when, symbol, shares, price, fee=0, type="TRADE", description="", effect=None, **more):
    security = {"instrument": {"assetType": "EQUITY", "symbol": symbol}, "amount": shares, "price": price}
    security["positionEffect"] = effect or ("OPENING" if shares > 0 else "CLOSING")
    charge = {"instrument": {"assetType": "CURRENCY"}, "amount": fee, "cost": -fee, "feeType": "SEC_FEE"}
    return schwab_row(when, type, round(-shares * price - fee, 2), description, [charge, security], **more)


def schwab_position(symbol, shares, average):
    return {
        "instrument": {"assetType": "EQUITY", "symbol": symbol},
        "longQuantity": shares,
        "averagePrice": average,
    }


class Etrade:
    """Checks each signature. Serves two rows or one position a page, each page of rows repeating the last."""

    def __init__(self, server):
        self.server, self.is_asleep, self.nonces = server, False, set()
        self.rows, self.positions, self.cash = [], [], 0
        account = {"accountId": NUMBER, "accountIdKey": "key_0-A", "accountType": "INDIVIDUAL"}
        self.serve("/v1/accounts/list", as_json({"AccountListResponse": {"Accounts": {"Account": account}}}))
        self.serve(f"{ETRADE_ACCOUNT}/transactions", self._transactions)
        self.serve(f"{ETRADE_ACCOUNT}/portfolio", self._portfolio)
        self.serve(f"{ETRADE_ACCOUNT}/balance", self._balance)
        self.serve("/oauth/renew_access_token", self._renew)
        request = status(200, b"oauth_token=asked%2B1&oauth_token_secret=hush%2Frequest")
        self.serve("/oauth/request_token", request, "", oauth_callback="oob")
        access = status(200, b"oauth_token=hush%2Btoken%3D&oauth_token_secret=hush%2Faccess")
        self.serve(
            "/oauth/access_token", access, "hush/request", oauth_token="asked+1", oauth_verifier="CODE1"
        )

    def serve(self, path, reply, secret="hush/access", **expected):
        expected = (expected or {"oauth_token": "hush+token="}) | {"oauth_consumer_key": KEY}

        def guarded(handler):
            found = re.findall(r'(oauth_\w+)="([^"]*)"', handler.headers["Authorization"])
            sent = {name: unquote(value) for name, value in found}
            signature, url = sent.pop("oauth_signature"), self.server.url + urlsplit(handler.path).path
            is_valid = (
                signature == oauth1_signature(url, sent | handler.query, SECRET, secret)
                and expected.items() <= sent.items()
                and handler.command == "GET"
                and sent["oauth_nonce"] not in self.nonces
                and not (self.is_asleep and path.startswith("/v1"))
            )
            self.nonces.add(sent["oauth_nonce"])
            (reply if is_valid else status(401, b"oauth_problem=hush"))(handler)

        self.server.replies[path] = guarded

    def _renew(self, handler):
        self.is_asleep = False
        status(200, b"Access Token has been renewed")(handler)

    def _transactions(self, handler):
        first = datetime.strptime(handler.query["startDate"], "%m%d%Y").date().isoformat()
        rows = [{"transactionId": at, "accountId": NUMBER, **row} for at, row in enumerate(self.rows)]
        rows = [row for row in rows[::-1] if row["transactionDate"] >= midnight(first)]
        at = int(handler.query.get("marker", "0+").removesuffix("+"))
        page = {"Transaction": rows[at : at + 2], "moreTransactions": False, "totalCount": len(rows)}
        page |= {"marker": f"{at + 1}+"} if rows[at + 2 :] else {}
        (as_json({"TransactionListResponse": page}) if rows else status(204))(handler)

    def _portfolio(self, handler):
        number = int(handler.query.get("pageNumber", 1))
        page = {"accountId": NUMBER, "Position": self.positions[number - 1 : number]}
        page |= {"nextPageNo": str(number + 1)} if self.positions[number:] else {}
        (as_json({"PortfolioResponse": {"AccountPortfolio": [page]}}) if self.positions else status(204))(
            handler
        )

    def _balance(self, handler):
        as_json({"BalanceResponse": {"Computed": {"netCash": self.cash, "cashBalance": self.cash}}})(handler)

    def hold(self, symbol, shares, cost, *lots, type="EQ"):
        """Each lot is its day, shares and cost."""
        number = len(self.positions) + 1
        product = {"symbol": symbol, "securityType": type}
        self.positions.append(
            {"positionId": number, "Product": product, "quantity": shares, "totalCost": cost}
        )
        listed = [
            {"acquiredDate": midnight(lot[0]), "remainingQty": lot[1], "totalCost": lot[2]} for lot in lots
        ]
        self.serve(
            f"{ETRADE_ACCOUNT}/portfolio/{number}", as_json({"PositionLotsResponse": {"PositionLot": listed}})
        )


def midnight(day):
    return int(datetime.fromisoformat(day).replace(tzinfo=ZoneInfo("America/New_York")).timestamp() * 1000)


def etrade_row(day, type, amount, symbol="", shares=0, price=0, description="", security="EQ"):
    product = {"symbol": symbol, "securityType": security} if symbol else {}
    row = {
        "transactionDate": midnight(day),
        "transactionType": type,
        "amount": amount,
        "description": description,
    }
    return row | {"brokerage": {"product": product, "quantity": str(shares), "price": price, "fee": 0}}
