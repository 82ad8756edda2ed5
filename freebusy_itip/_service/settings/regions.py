"""Whose public holidays: a country, or a part of one, as ISO 3166 names it."""

import re

from freebusy_itip._service.settings import forms

_CURE = 'Write a country code, with its state if it has any, like "US-CA", "DE-BY" or "FR".'


def region(value: object) -> str:
    from holidays import country_holidays  # slow to import, so only for those who set the key

    typed = forms.name(value)
    found = re.fullmatch(r"([A-Za-z]{2,3})(?:[-_/, ]+(.+))?", typed)
    try:
        country = country_holidays(found[1].upper()) if found else None
    except NotImplementedError:
        country = None
    if found is None or country is None:
        raise ValueError(f'No public holidays are known for "{typed}". {_CURE}')
    if not found[2]:
        return country.country
    parts = {part: part for part in country.subdivisions} | country.subdivisions_aliases
    if part := forms.nearest(found[2], parts, cutoff=1.0):
        return f"{country.country}-{parts[part]}"
    near = forms.nearest(found[2], parts)
    guess = f'Did you mean "{country.country}-{parts[near]}"? ' if near else ""
    known = f", or add one of {', '.join(country.subdivisions)}" if parts else ""
    raise ValueError(
        f'"{found[2]}" is no part of {country.country}. {guess}Write "{country.country}"{known}.'
    )
