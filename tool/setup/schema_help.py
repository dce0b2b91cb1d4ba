"""The line that an editor shows for each key. It is kept out of the models, which every `validate` loads."""

from tool.book.models import account, policy, research, run, security, tax, thesis

_NOTES = "Anything else that you want to keep here."
_SYMBOL = "The ticker, such as NVDA or BRK.B."

HELP: dict[type, dict[str, str]] = {
    policy.Soul: {
        "name": "What to call you.",
        "who": "Your stage of life, your income, and when you will need this money.",
        "goals": "What the portfolio is for.",
        "philosophy": "How you believe money is made, and what you will not own.",
        "temperament": "How you behave when prices fall, and the mistakes that you tend to repeat.",
        "notes": _NOTES,
    },
    policy.Policy: {
        "format": "The version of the book's files.",
        "sample": "True only in a book made by `tool demo`, whose prices are invented.",
        "benchmark": "The symbol that returns are compared with.",
        "guidance": "Your standing instructions, read by whoever scores before the facts.",
        "limits": "Limits that hold back a buy. They never force a sale.",
        "news_window_hours": "For how many hours news may be called fresh.",
        "stale_account_days": "After how many days an account that is not up to date gets a warning.",
        "severity": "A rule's name, and error, warning or off. The history rules cannot be changed.",
        "targets": "A symbol, and the weight that you aim for, such as VTI: 40%. The report shows the drift.",
    },
    policy.Limits: {
        "max_position": "No buy of a stock at or over this share of the portfolio, such as 15%.",
        "max_sector": "No buy in a sector at or over this share of the portfolio, such as 40%.",
        "min_cash": "No buy while cash and cash funds are under this share of the portfolio, such as 2%.",
        "max_price_age_days": "No buy on a price older than this many days.",
    },
    policy.Rubric: {
        "dimensions": "What each stock is scored on, by name. The weights must add up to 1.",
        "thresholds": "The composite, from 0 to 1, at which each action starts. They must descend.",
        "min_weight_scored": "With less of the weight scored than this, the action is UNSCORED.",
        "broken_thesis_score": "A thesis_alignment at or under this caps the action at TRIM.",
        "unscored_counts_as": "A buy must still hold with each unscored dimension at this score.",
    },
    policy.Dimension: {
        "weight": "This dimension's share of the composite, as 0.25 or 25%.",
        "asks": "The question that the score answers.",
        "anchors": "A score from 0 to 10, and what it means.",
    },
    policy.Thresholds: {
        "buy_more": "BUY_MORE from this composite up.",
        "hold": "HOLD from this composite up.",
        "trim": "TRIM from this composite up, and EXIT under it.",
    },
    tax.TaxPolicy: {
        "filing_status": "How you file. Filing separately halves the loss that offsets other income.",
        "rates": "Your marginal federal rates. Until you set them, figures say that they are assumed.",
        "carryover": "A year, and the losses carried into it, from your last return.",
        "identical": "Groups in which buying one symbol washes a loss on another, such as [[GOOG, GOOGL]].",
        "swap_partners": "A symbol, and what you would hold instead after harvesting its loss.",
    },
    tax.Rates: {
        "short_term": "Your rate on gains held for a year or less, such as 24%.",
        "long_term": "Your rate on gains held for more than a year, such as 15%.",
    },
    tax.Carryover: {
        "short_term": "The short-term loss carried in, with or without a minus sign.",
        "long_term": "The long-term loss carried in, with or without a minus sign.",
    },
    thesis.Thesis: {
        "slug": "If given, the file's name without .yaml.",
        "title": "The thesis in a line.",
        "time_horizon": "How long it should take to play out, such as 12-18 months.",
        "created": "The day it was written. Otherwise, that of the file's first commit.",
        "status": "Reviews cover only active theses.",
        "symbols": "The tickers that it is about, such as [NVDA, AMD].",
        "narrative": "What you believe, why, and what would change your mind.",
        "notes": _NOTES,
    },
    thesis.Hypothesis: {
        "claim": "A forecast that could turn out false. Start with BEAR: if it argues against the thesis.",
        "invalidated_if": "What would show the claim to be wrong.",
        "created": "The day the forecast was made.",
        "due": "The day by which it is to be judged.",
        "probability": "How likely you think it is, as 0.7 or 70%.",
        "test": "The claim as a condition on facts, such as NVDA/close > NVDA/sma_200.",
        "when": "Whether the test must hold on the due date, or at any close until then.",
        "status": "Active until it ends. To change a committed forecast, mark it revised and write a new one.",
        "resolved": "The day it ended.",
        "resolution": "What happened, whether the forecast was useful, and what would have been better.",
        "resolved_in": "The run whose facts the resolution cites, such as 2026-03-15-weekly.",
        "replaced_by": "The hypothesis that follows a revised one, such as H2.",
    },
    account.Account: {
        "kind": "How the account is taxed.",
        "lot_method": "The lots that your broker sells by default: the oldest, the newest or the dearest.",
        "complete_through": "No transaction is missing up to this day.",
        "earlier_shares_through": "Up to this day, the account may hold shares from before its first row.",
        "broker": "Whose exports this account takes. Set by `tool import`.",
        "fingerprint": "Recognises this account's exports without its number. Set by `tool import`.",
        "notes": _NOTES,
        "transactions": "One a line, with shares and prices as they were on the day.",
    },
    account.Row: {
        "date": "The day it happened, in New York. For a trade, the trade date.",
        "type": "What happened. It decides which other keys the row takes.",
        "id": "Tells this row from others, so that an import does not add it twice.",
        "note": "A remark of your own, or the broker's description.",
    },
    account.CashRow: {
        "amount": "The cash. Signed for an adjustment, option, bond or other_asset.",
        "symbol": "The holding that the cash came from.",
        "kind": "How a dividend is taxed.",
        "refund": "True if a fee or a withholding was given back.",
    },
    account.Trade: {
        "symbol": _SYMBOL,
        "shares": "How many shares, above zero even for a sale.",
        "price": "The price of one share. For a vest, the value taxed as wages.",
        "fees": "Commission and fees. They add to basis and come off proceeds.",
        "amount": "The net cash, fees included. It wins over price.",
        "order": "Fills with the same order count as one trade for wash sales.",
        "lot": "The purchase date of the lot sold, in place of the account's lot_method.",
        "lots": "Several lots sold, each with its purchase date and shares.",
        "reinvested": "True if this purchase reinvests a dividend that has a row of its own.",
    },
    account.NamedLot: {"lot": "The lot's purchase date.", "shares": "How many of its shares were sold."},
    account.Split: {
        "symbol": _SYMBOL,
        "ratio": "New shares for old, such as 4, 3:2 or 1:10.",
        "added": "In place of a ratio, the shares added. Negative for a reverse split.",
        "shares": "The shares held before the split.",
    },
    account.Exchange: {
        "symbol": "The ticker that was held.",
        "to": "The ticker that was received.",
        "shares": "The shares held before, if the broker says.",
        "ratio": "New shares for old, such as 0.5 or 1:3.",
        "new_shares": "In place of a ratio, the shares received.",
        "basis_share": "The part of the basis that moves to a spin-off, from the issuer's Form 8937.",
        "amount": "The cash received in a merger.",
        "price": "The price of one new share, in a merger with cash.",
    },
    account.Transfer: {
        "symbol": _SYMBOL,
        "shares": "How many shares moved.",
        "basis": "On a transfer_in, the total cost of the shares.",
        "acquired": "On a transfer_in, the day the shares were bought.",
        "lot": "On a transfer_out, the purchase date of the lot that left.",
        "to": "On a transfer_out, the name of the account that received the shares.",
    },
    account.Count: {
        "symbol": "The ticker counted. Leave it out to count cash.",
        "shares": "The shares held at the end of the day.",
        "amount": "The cash held at the end of the day.",
        "basis": "On an opening, the lot's total cost.",
        "acquired": "On an opening, the day the lot was bought.",
        "held_since": "On an opening, the start of the holding period, if a wash sale moved it back.",
    },
    security.Profile: {
        "name": "The company's name. Otherwise, the price source's name for it.",
        "sector": "The sector limit applies only to symbols that have one.",
        "role": "A stock is scored. A core holding is judged by drift. A cash fund counts as cash.",
        "prices": "With manual, you keep the price file, and the symbol is never sent to a price source.",
        "next_earnings": "The day of the next report, shown by `tool trade check`.",
        "core_thesis": "Why you own it, in a line or two.",
        "risks": "What could go wrong, one an item.",
        "notes": _NOTES,
    },
    run.ScoreSheet: {
        "scorer": "Who scored: your name, or the agent's.",
        "scores": "A score and its reason for each dimension of the run's rubric.",
    },
    run.Answer: {
        "score": "From 0 to 10, by the anchors in overview.md. With no data, null.",
        "why": "The reason. Cite each figure's fact in brackets: rose 8.2% [NVDA/return_1m].",
    },
    research.Source: {
        "url": "Where it was published.",
        "date": "The day it was published, which cannot be after the review.",
        "quote": "The source's own words, with any figure that you cite from it.",
        "title": "The source's headline.",
    },
}


def help_for(model: type, key: str) -> str:
    return next((HELP[owner][key] for owner in model.__mro__ if key in HELP.get(owner, ())), "")
