"""Recognition of a bracketed unit conversion, such as "40 metres (130 feet)"."""

import re

# One tuple per dimension, with one pattern per unit.
_UNITS = (
    ("km|kilom[eè]t(?:er|re)s?", "miles?", "m|m[eè]t(?:er|re)s?", "ft|feet|foot|pieds", "yards?",
     "cm|centimet(?:er|re)s?", "mm|millimet(?:er|re)s?", "inch(?:es)?"),
    ("kph|km/h|kilomet(?:er|re)s (?:per|an) hour", "mph|miles (?:per|an) hour", "knots"),
    ("kg|kilos?|kilograms?", "lbs?|pounds?", "grams?", "oz|ounces?"),
    ("hectares?", "acres?", "(?:square|sq) (?:km|kilomet(?:er|re)s)", "(?:square|sq) miles?",
     "(?:square|sq) met(?:er|re)s", "(?:square|sq) (?:feet|ft)"),
    ("lit(?:er|re)s?", "gallons?"),
    ("(?:degrees |° ?)?(?:C|Celsius)", "(?:degrees |° ?)?(?:F|Fahrenheit)"),
    (r"(?:U\.?S\.? ?)?(?:\$|dollars)", "€|euros", "£|pounds"),
)  # fmt: skip
_NUMBER = r"\d[\d.,]*(?: ?(?:million|billion|trillion|m|bn)\b)??"
_QUANTITY = rf"(?:(?P<symbol>[$€£]){_NUMBER}|{_NUMBER} ?(?P<unit>[^\d\s.,()][^\d()]*?))"
_ORIGINAL = re.compile(rf"{_QUANTITY} ?$")
_CONVERTED = re.compile(rf"\( ?(?:about |some |roughly )?{_QUANTITY} ?\)")


def is_unit_conversion(preceding_text: str, parenthetical: str) -> bool:
    """Return whether `parenthetical` holds only the quantity that ends `preceding_text`, in another unit."""
    converted = _CONVERTED.fullmatch(parenthetical)
    original = converted and _ORIGINAL.search(preceding_text)
    if not (converted and original):
        return False
    for patterns in _UNITS:
        unit_patterns = {
            next((pattern for pattern in patterns if re.fullmatch(pattern, match["symbol"] or match["unit"])), None)
            for match in (original, converted)
        }
        if len(unit_patterns) == 2 and None not in unit_patterns:
            return True
    return False
