"""Prints Annals' table of prices from a wheel of LiteLLM: price_table.py litellm-VERSION-*.whl"""

import json
import re
import sys
import zipfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

# The makers' own prices come first. The clouds still list models that their makers have retired.
PROVIDERS = ("anthropic", "openai", "gemini", "xai", "deepseek", "moonshot", "zai", "minimax", "mistral", "dashscope",
             "vertex_ai-language-models", "bedrock_converse", "bedrock")
RATES = ("input_cost_per_token", "output_cost_per_token", "cache_read_input_token_cost",
         "cache_creation_input_token_cost", "cache_creation_input_token_cost_above_1hr")
TIERS = {"standard": "", "priority": "_priority", "flex": "_flex", "batch": "_batches"}
# In thousands of tokens. Stored usage is split at these, as src/events/billing.cpp lists them.
THRESHOLDS = (32, 100, 128, 200, 256, 272, 512)

Entry = dict[str, Any]
Rates = list[float | None]


def plain_name(key: str, provider: str) -> str | None:
    if provider.startswith("bedrock"):
        found = re.fullmatch(r"anthropic\.(claude-.+?)(-v\d+(:\d+)?)?", key)
        return found[1] if found else None
    name = key.removeprefix(provider + "/").lower()
    return None if "/" in name or ":" in name else name


def with_stated_tiers(entry: Entry) -> Entry:
    """Turns a list of ranges into the keys that other entries use."""
    flat = dict(entry)
    for tier in entry.get("tiered_pricing", []):
        start = int(tier["range"][0]) // 1000
        flat.update({rate + (f"_above_{start}k_tokens" if start else ""): tier[rate] for rate in RATES if rate in tier})
    return flat


def rates_of(name: str, entry: Entry, suffix: str) -> Rates | None:
    given, made, read, written, written_for_an_hour = (entry.get(rate + suffix) for rate in RATES)
    if not given or made is None:
        return None
    # Anthropic charges twice the input for an hour. Who lists no price for a write charges it as input.
    if written_for_an_hour is None and name.startswith("claude"):
        written_for_an_hour = 2 * given
    return [given, made, read, written or given, written_for_an_hour]


def rows_of(name: str, entry: Entry) -> Iterator[tuple[str, int, Rates]]:
    starts = {int(found[1]) for key in entry if (found := re.search(r"_above_(\d+)k_tokens", key))}
    if unknown := starts - set(THRESHOLDS):
        sys.exit(f"{name} has a price above {unknown} thousand tokens, where Annals does not split usage")
    fast = entry.get("provider_specific_entry", {}).get("fast")
    for tier, tier_suffix in TIERS.items():
        for start in (0, *sorted(starts)):
            rates = rates_of(name, entry, (f"_above_{start}k_tokens" if start else "") + tier_suffix)
            if rates is None and start == 0:
                break
            # An empty row keeps a long request from being charged as a short one.
            yield tier, start, rates or [None] * len(RATES)
            if rates and fast and tier == "standard":
                yield "fast", start, [rate and rate * fast for rate in rates]


def main() -> None:
    wheel = Path(sys.argv[1])
    listed = json.loads(zipfile.ZipFile(wheel).read("litellm/model_prices_and_context_window_backup.json"))
    models: dict[str, Entry] = {}
    for provider in PROVIDERS:
        for key, entry in sorted(listed.items()):
            if entry.get("litellm_provider") == provider and entry.get("mode") in ("chat", "responses"):
                name, flat = plain_name(key, provider), with_stated_tiers(entry)
                if name and rates_of(name, flat, ""):
                    models.setdefault(name, flat)
    for name in sorted(models, reverse=True):
        models.setdefault(re.sub(r"-20\d{6}$", "", name), models[name])

    print(f"# {date.today()}: from the list of LiteLLM {wheel.name.split('-')[1]} (MIT, Berri AI), by scripts/make-prices")
    print("# In US dollars for a million tokens. A row holds for requests of over so many thousand.")
    print("# model\ttier\tover\tinput\toutput\tcache read\tcache write\tfor an hour\tfactor for US-only inference")
    for name, entry in sorted(models.items()):
        for tier, start, rates in rows_of(name, entry):
            cells = ["" if rate is None else f"{rate * 1e6:.6g}" for rate in rates]
            print(name, tier, start, *cells, entry.get("provider_specific_entry", {}).get("us", 1), sep="\t")


if __name__ == "__main__":
    main()
