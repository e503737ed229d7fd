"""What tokens cost. The first call loads the price list, so make it in a thread."""

from contextlib import suppress

from domain.hosted import Budget, HostedModel, Prices
from store.usage import Cost, Tokens


def cost(model: HostedModel, tokens: Tokens, budget: Budget) -> Cost:
    """An unknown price is reported as unknown, and still uses up the budget."""
    usd = _at(model.prices, tokens) if model.prices else _listed(model, tokens)
    return Cost(usd, _at(budget.assumed_prices, tokens) if usd is None else usd)


def _at(prices: Prices, tokens: Tokens) -> float:
    read, write = (prices.input if price is None else price for price in (prices.cache_read, prices.cache_write))
    fresh = tokens.input - tokens.cache_read - tokens.cache_write
    total = fresh * prices.input + tokens.cache_read * read + tokens.cache_write * write + tokens.output * prices.output
    return total / 1_000_000


def _listed(model: HostedModel, tokens: Tokens) -> float | None:
    from genai_prices import Usage, calc_price

    usage = Usage(
        input_tokens=tokens.input,
        output_tokens=tokens.output,
        cache_read_tokens=tokens.cache_read,
        cache_write_tokens=tokens.cache_write,
    )
    # A reseller that the list knows by its address has prices of its own. Any other address is taken for a gateway.
    if model.base_url:
        with suppress(LookupError):
            return float(calc_price(usage, model.model, provider_api_url=str(model.base_url)).total_price)
    with suppress(LookupError):
        return float(calc_price(usage, model.model, provider_id=model.provider).total_price)
    return None
