"""One account with statements merged into it, in memory."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

from tool.book.models.account import Account, CashRow, LotMethod, Transaction, is_mutual_fund
from tool.book.models.treatments import Treatment, how_to_treat, treatment_of, word_key
from tool.brokers import ownership, snapshot_times
from tool.brokers.activity_rows import drafts_of
from tool.brokers.cancels import CANCELS, apply_cancels
from tool.brokers.coverage import Coverage
from tool.brokers.drafts import Draft, Entry, refuse_if_late, typed_draft, with_ids
from tool.brokers.legs import PAIRED, Legs
from tool.brokers.matching import twins_among
from tool.brokers.merging import Merged, Rows
from tool.brokers.payouts import with_cash_on_exchanges
from tool.brokers.plan_words import with_plan_keys
from tool.brokers.remarks import mismatches, remarks
from tool.brokers.snapshot_rows import merge_snapshot
from tool.brokers.statement import Action, NotUnderstood, Statement
from tool.brokers.unknown_words import explain_share_rows, mend_cash_rows
from tool.brokers.unquoted_holdings import note_unvalued, restates_unquoted, state_prices, with_unquoted
from tool.brokers.unquoted_names import UnquotedNames
from tool.brokers.unquoted_rows import UnquotedRows
from tool.core import clock
from tool.core.brokers import BROKERS, Broker
from tool.core.names import counted, did_you_mean, quoted, some_of
from tool.ledger.account_ledger import Ledger
from tool.ledger.household import Household
from tool.ledger.trades_only import missing_cash
from tool.portfolio.holdings import unsound


class AccountImport:
    def __init__(
        self, name: str, account: Account, raw_rows: list[dict[str, Any]], others: Mapping[str, Account]
    ) -> None:
        self.name = name
        self.before = account
        self.others = others
        self.rows = Rows(account.transactions, raw_rows)
        # The account's own keys that are to be written.
        self.keys: dict[str, Any] = {}
        self.notes: list[str] = []
        self.disagrees = False
        self._coverage = Coverage()
        # The transactions of each statement.
        self._listed: dict[int, list[Transaction]] = {}

    @property
    def account(self) -> Account:
        return self.before.model_copy(update={**self.keys, "transactions": self.rows.rows})

    def ledger(self, through: date = date.max, extra: list[Draft] | None = None) -> Ledger:
        account = self.account
        account.transactions.extend(each.row for each in extra or ())
        return Household({**self.others, self.name: account}, through).ledgers[self.name]

    def remember(self, treat: Mapping[str, Treatment], statements: list[Statement]) -> None:
        given = set(map(word_key, treat))
        earlier = {word: each for word, each in self.before.treat.items() if word_key(word) not in given}
        if (merged := earlier | dict(treat)) != self.before.treat:
            self.keys["treat"] = merged
        words = {row.word for row in self.rows.rows if type(row) is CashRow and row.word}
        words |= {each.word for one in statements for each in one.activities if each.action is Action.UNKNOWN}
        for word, treatment in treat.items():
            if not any(treatment_of(each, {word: treatment}) for each in words):
                self.notes.append(
                    f"{quoted(word)} is no unknown word of these rows, so --treat changed none"
                    f"{did_you_mean(word, words) or '.'}"
                )

    def mend_unknown_words(self) -> None:
        for word, count in Counter(mend_cash_rows(self.rows, self.account.treat, self.before.treat)).items():
            self.notes.append(
                f"The cash of {counted(count, 'row')} under the unknown word {quoted(word)} counts, but income and "
                f"returns are in doubt; {how_to_treat(word, self.name)}."
            )

    def add_history(self, statement: Statement, file: str) -> Merged:
        for _, refusal in explain_share_rows(statement, self.account.treat, self.before.treat):
            raise refusal
        names = UnquotedNames(self.rows.rows, self.others.values())
        is_plan = self._is_plan(statement, names)
        if is_plan and statement.snapshot:
            # The positions have the funds' full names and their tickers.
            with_unquoted(statement.snapshot, names, is_plan=True)
        own = UnquotedRows(
            statement.activities, names, is_plan=is_plan, holds_no_cash=statement.shows_no_cash
        )
        drafts = with_ids(own.drafts + self._drafts(replace(statement, activities=own.others)))
        self._listed[id(statement)] = [each.row for each in drafts]
        ids = {each.row.id for each in drafts if each.row.type not in ("deposit", "withdrawal", "split")}
        self.notes += ownership.check_owner(statement, ids, self.name, self.account, self.others, file)
        for key, value in (("broker", statement.broker), ("fingerprint", ownership.fingerprint(statement))):
            if value and not getattr(self.account, key):
                self.keys[key] = value
        typed = [typed_draft(source, fields) for source, fields in statement.typed]
        days = [each.row.date for each in (*drafts, *typed)]
        refuse_if_late([*drafts, *typed])
        first = statement.first_day or min(days, default=None)
        last = statement.last_day or max(days, default=None)
        if first and last:
            self._coverage.histories.append((first, last))
            if not typed:
                spans = self._coverage.trades_only if statement.has_only_trades else self._coverage.whole
                spans.append((first, last))
        if typed:
            # The dates of one day do not show that its newest row comes first, but a sale of nothing does.
            if first == last and self._oversells(typed) and not self._oversells(typed[::-1]):
                typed.reverse()
            return self.rows.merge_typed(typed)
        own.replace_cash_rows(self.rows, drafts)
        covers = (first or date.max, last or date.min)
        may_differ = self.account.sync or BROKERS.get(statement.broker, Broker("")).sums_fills
        twins = set(map(id, twins_among(drafts, self.rows.entries, covers))) if may_differ else set()
        drafts = [each for each in drafts if each.row.date >= statement.adds_from]
        merged = self.rows.merge_imported([each for each in drafts if id(each) not in twins], covers)
        merged.already_there += sum(id(each) in twins for each in drafts)
        if cancelled := apply_cancels(self.rows, statement.activities):
            self.notes.append(f"{counted(cancelled, 'trade')} canceled by the broker will have no effect.")
        return merged

    def _oversells(self, extra: list[Draft]) -> bool:
        return bool(unsound(self.ledger(extra=extra)))

    def _is_plan(self, statement: Statement, names: UnquotedNames) -> bool:
        has_units = any(each.action is Action.PLAN_UNITS for each in statement.activities)
        return has_units or names.has_plan_funds or "401k" in (statement.kind, self.before.kind)

    def _drafts(self, statement: Statement) -> list[Draft]:
        drafts: list[Draft] = []

        def holdings(day: date) -> dict[str, Decimal]:
            known = self.rows.by_id()
            new = [each for each in with_ids(drafts) if each.row.id not in known]
            return {symbol: lots.shares for symbol, lots in self.ledger(day - timedelta(1), new).held.items()}

        activities = sorted(statement.activities, key=lambda activity: activity.date)
        activities = with_cash_on_exchanges(activities)
        legs = Legs(activities, holdings, self._stored)
        for activity in activities:
            if activity.action not in CANCELS:
                new = list(legs.drafts_of(activity) if activity.action in PAIRED else drafts_of(activity))
                drafts += snapshot_times.with_posting_day(new, activity.posted)
        return with_plan_keys(drafts, activities)

    def _stored(self, draft: Draft) -> Transaction | None:
        entry = self.rows.by_id().get(with_ids([draft.changed()])[0].row.id)
        return entry.row if entry else None

    def add_snapshot(self, statement: Statement, as_of: date | None, *, as_opening: bool) -> Merged:
        snapshot = statement.snapshot
        if snapshot is None:
            return Merged()
        self.take_methods(snapshot.lot_methods)
        day = snapshot.date or as_of or max((each.date for each in statement.activities), default=None)
        if day is None or day > clock.today():
            raise NotUnderstood(
                None, "these holdings have no date, or one after today; give their day with --as-of"
            )
        if not (snapshot.date or as_of):
            self.notes.append(
                f"The holdings have no date, so they are taken as of the last transaction, {day}; --as-of sets another."
            )
        openings = [row.date for row in self.before.transactions if row.type == "opening"]
        is_first = all(row.type == "realized" for row in self.before.transactions) and all(
            day <= other for other in self._coverage.snapshot_days
        )
        starts = as_opening or is_first or bool(openings and day <= min(openings))
        names = UnquotedNames(self.rows.rows, self.others.values())
        is_plan = self._is_plan(statement, names)
        snapshot = with_unquoted(snapshot, names, is_plan=is_plan)
        if is_plan and snapshot.cash is None and (statement.shows_no_cash or snapshot.funds):
            snapshot.cash = Decimal(0)
        starts = starts or restates_unquoted(snapshot, self.ledger(day))
        if snapshot_times.follows_an_opening(self.rows.rows, snapshot, day):
            starts = False
        if starts:
            self._coverage.snapshot_days.append(day)
        if starts and snapshot.cash is None and snapshot.is_whole_account:
            self.notes.append(
                "The export does not give the cash. Put it as `amount` in the opening row that has no symbol."
            )
        merged = merge_snapshot(self.rows, snapshot, day, self.ledger(day), starts_account=starts)
        state_prices(self.rows, snapshot, day)
        merged.added += note_unvalued(self.rows, snapshot, day)
        snapshot_times.keep_time(self.rows, snapshot, day, self._listed.get(id(statement), []))
        return merged

    def take_methods(self, stated: Mapping[str, LotMethod]) -> None:
        """A method that the account gives for a symbol stays, since its past sales were booked by it."""
        account = self.account
        new = {
            symbol: method
            for symbol, method in stated.items()
            if symbol not in account.lot_methods
            and (method != account.method_of(symbol) or is_mutual_fund(symbol))
        }
        self.notes += [
            f"The export's method for {symbol} is {method}, but `lot_methods` has {own}; correct that if it is wrong."
            for symbol, method in stated.items()
            if (own := account.lot_methods.get(symbol, method)) != method
        ]
        if new:
            self.keys["lot_methods"] = account.lot_methods | new
            methods = some_of(f"{symbol} ({method})" for symbol, method in new.items())
            self.notes.append(
                f"The export shows the lot method of {methods}, which is kept in `lot_methods`."
            )

    def assume_earlier_shares(self) -> None:
        """A key, not rows: the shares are worked out at each reading, so older history can still take their place."""
        if self._coverage.histories and unsound(self.ledger()):
            # A download made during the day has rows after the last day that it covers.
            new_days = [each.row.date for each in self.rows.drafts]
            last = max([last for _, last in self._coverage.histories] + new_days)
            self.keys["earlier_shares_through"] = max(last, self.before.earlier_shares_through or last)
            self.notes.append(
                "Shares that are sold but never bought are taken as held before the export. Other holdings from that "
                "time are still missing, so import the account's positions with --opening when you can."
            )

    def check(self) -> Iterator[tuple[Entry, str]]:
        """Yields the new rows that the account cannot bear, each with the reason."""
        ledger = self.ledger()
        sales = [self.rows.entries[problem.row] for problem in unsound(ledger) if problem.rule == "oversold"]
        if sum(self.rows.put_purchases_first(sale) for sale in sales):
            ledger = self.ledger()
        for problem in unsound(ledger):
            if (entry := self.rows.entries[problem.row]).draft:
                yield entry, problem.message.partition("; ")[0]
        self.disagrees = bool(mismatches(ledger))
        self.notes += remarks(ledger, self.rows, self._coverage.histories)

    def mark_trades_only(self) -> None:
        since = self._coverage.trades_only_since(self.before)
        if since != self.before.trades_only_since:
            self.keys["trades_only_since"] = since
        if self._coverage.trades_only and (doubt := missing_cash(self.name, self.account, date.max)):
            self.notes.append(f"The account {doubt}.")

    def advance_completeness(self) -> None:
        through, gap = self._coverage.complete_through(self.before, self.rows.rows)
        if gap:
            self.notes.append(
                f"Nothing shows that no transaction fell between {gap[0]} and {gap[1]}, so complete_through stays. "
                f"Export from {gap[0]} or earlier, or run `tool account confirm {self.name}`."
            )
        if through and through > (self.before.complete_through or date.min):
            self.keys["complete_through"] = through
