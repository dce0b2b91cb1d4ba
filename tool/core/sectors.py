"""The eleven sectors, under the many names that people and services have for them."""

import re
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple


class Sector(NamedTuple):
    name: str
    fund: str
    synonyms: str
    # They lie within the sector, but are not other names for it.
    industries: str


SECTORS = (
    Sector(
        "Communication Services",
        "XLC",
        "communication, comms, comm services, telecommunication services",
        "media, telecommunication, telecom, telecom services, entertainment, media entertainment, social media, "
        "interactive media, interactive media services, internet content information, advertising, publishing",
    ),
    Sector(
        "Consumer Discretionary",
        "XLY",
        "consumer cyclical, discretionary, consumer disc, cons disc, cons discretionary, cyclical consumer goods",
        "automobiles, autos, automotive, auto components, auto manufacturers, automobiles components, restaurants, "
        "hotels restaurants leisure, leisure, leisure products, textiles apparel luxury goods, apparel, luxury goods, "
        "consumer services, diversified consumer services, distributors, consumer durables, consumer durables apparel, "
        "homebuilders, internet retail, specialty retail, e commerce, travel",
    ),
    Sector(
        "Consumer Staples",
        "XLP",
        "consumer defensive, staples, cons staples, consumer non cyclical",
        "beverages, food, food products, food beverage, food beverage tobacco, packaged foods, tobacco, groceries, "
        "household products, household personal products",
    ),
    Sector("Energy", "XLE", "", "oil, oil gas, oil gas consumable fuels, energy equipment services, coal"),
    Sector(
        "Financials",
        "XLF",
        "financial services, finance",
        "banking, banks, regional banks, insurance, capital markets, asset management, credit services, payments",
    ),
    Sector(
        "Health Care",
        "XLV",
        "health, medical",
        "biotechnology, biotech, pharmaceuticals, pharma, drug manufacturers, life sciences, medical devices, medtech, "
        "life sciences tools services, health care equipment, health care equipment services, health technology",
    ),
    Sector(
        "Industrials",
        "XLI",
        "industrial goods",
        "aerospace defense, aerospace, defense, defence, airlines, building, capital goods, "
        "commercial services supplies, "
        "construction, electrical equipment, industrial conglomerates, logistics transportation, logistics, machinery, "
        "marine, professional services, road rail, railroads, trading companies distributors, transportation, "
        "transportation infrastructure",
    ),
    Sector(
        "Materials",
        "XLB",
        "basic materials, raw materials, basic resources",
        "chemicals, metals mining, metals, mining, steel, packaging, paper forest",
    ),
    Sector("Real Estate", "XLRE", "property, realty", "reits, real estate investment trusts"),
    Sector(
        "Technology",
        "XLK",
        "information technology, tech, it, info tech, information tech, info technology, high tech",
        "semiconductors, semis, chips, semiconductors semiconductor equipment, software, software services, hardware, "
        "technology hardware, technology hardware equipment, technology services, electronic technology, it services, "
        "consumer electronics, communications equipment, cybersecurity",
    ),
    Sector(
        "Utilities", "XLU", "utility", "electric utilities, gas utilities, water utilities, multi utilities"
    ),
)
_IN_FACT_ID = re.compile(r"((?:portfolio|macro|policy)/\w*?)(?:sector|industry)_(\w+?)(_\d[my])?")


@lru_cache(maxsize=1024)
def spelling_key(text: str) -> str:
    """The same for `Health Care`, `healthcare` and `Health-care sector`, and for `Oil & Gas` and `oil and gas`."""
    words = [
        word for word in re.findall(r"[^\W_]+", text.casefold()) if word not in ("and", "sector", "stocks")
    ]
    return "".join(words).removesuffix("s") or text.strip()


_NAMED = {
    spelling_key(each): sector.name
    for sector in SECTORS
    for each in (sector.name, *sector.synonyms.split(", "))
    if each
}
_WITHIN = {spelling_key(each): sector.name for sector in SECTORS for each in sector.industries.split(", ")}


def sector_named(text: str) -> str:
    """Empty if the text is no name of a whole sector."""
    return _NAMED.get(spelling_key(text), "")


def sector_holding(text: str) -> str:
    """For a sector or an industry. Empty for one, such as Retail, that straddles two."""
    return sector_named(text) or _WITHIN.get(spelling_key(text), "")


def nearest_sector(text: str, own: Collection[str]) -> str:
    """What an unknown name may have been meant as. Empty if nothing is near."""
    from difflib import get_close_matches

    known = _WITHIN | _NAMED | {spelling_key(name): name for name in own}
    nearest = get_close_matches(spelling_key(text[:100]), known, n=1, cutoff=0.75)
    return known[nearest[0]] if nearest else ""


def respelt_id(id: str, ids: Collection[str]) -> str:
    """The id under which a run with these facts has it: runs and hypotheses may each spell a sector their own way.

    The id itself if the run has it, if it is of no sector, or if the run weighed that sector in several parts.
    """
    if id in ids or not _IN_FACT_ID.fullmatch(id):
        return id
    same = [other for other in ids if fact_key(other) == fact_key(id)]
    return same[0] if len(same) == 1 else id


def fact_key(id: str) -> str:
    """The same for two ids that differ only in their name for a sector."""
    parts = _IN_FACT_ID.fullmatch(id)
    return (
        f"{parts[1]}sector_{spelling_key(sector_named(parts[2]) or parts[2])}{parts[3] or ''}"
        if parts
        else id
    )
