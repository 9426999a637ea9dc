"""Units of measure, and whether one quantity is another converted."""

from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    size: float
    symbols: str


# By CLDR's names, which give each language's words for them.
UNITS = {
    "mass-microgram": Unit("mass", 1e-6, "µg μg mcg ug мкг"),
    "mass-milligram": Unit("mass", 1e-3, "mg мг"),
    "mass-gram": Unit("mass", 1, "g"),
    "mass-kilogram": Unit("mass", 1e3, "kg Kg KG кг"),
    "mass-ounce": Unit("mass", 28.35, "oz"),
    "mass-pound": Unit("mass", 453.6, "lb lbs"),
    "length-nanometer": Unit("length", 1e-9, "nm нм"),
    "length-micrometer": Unit("length", 1e-6, "µm μm мкм"),
    "length-millimeter": Unit("length", 1e-3, "mm мм"),
    "length-centimeter": Unit("length", 1e-2, "cm см"),
    "length-meter": Unit("length", 1, "m м"),
    "length-kilometer": Unit("length", 1e3, "km км"),
    "length-inch": Unit("length", 0.0254, ""),
    "length-foot": Unit("length", 0.3048, "ft"),
    "length-yard": Unit("length", 0.9144, "yd"),
    "length-mile": Unit("length", 1609.3, ""),
    "volume-microliter": Unit("volume", 1e-6, "µl μl µL μL мкл"),
    "volume-milliliter": Unit("volume", 1e-3, "ml mL мл"),
    "volume-centiliter": Unit("volume", 1e-2, "cl cL"),
    "volume-deciliter": Unit("volume", 1e-1, "dl dL"),
    "volume-liter": Unit("volume", 1, "l L л"),
    "volume-gallon": Unit("volume", 3.785, "gal"),
    "area-acre": Unit("area", 4047, ""),
    "area-hectare": Unit("area", 1e4, ""),
    "speed-kilometer-per-hour": Unit("speed", 1, "km/h kph kmh км/ч"),
    "speed-mile-per-hour": Unit("speed", 1.609, "mph"),
    "temperature-celsius": Unit("temperature", 1, "°C ºC ℃ °С"),
    "temperature-fahrenheit": Unit("temperature", 5 / 9, "°F ºF ℉"),
    "duration-millisecond": Unit("time", 1e-3, "ms"),
    "duration-second": Unit("time", 1, "sec"),
    "duration-minute": Unit("time", 60, "min"),
    "duration-hour": Unit("time", 3600, ""),
    "duration-day": Unit("time", 86400, ""),
    "duration-week": Unit("time", 604800, ""),
    "duration-month": Unit("time", 2629800, ""),
    "duration-year": Unit("time", 31557600, ""),
    "digital-kilobyte": Unit("data", 1e3, "kB KB Ko ko КБ"),
    "digital-megabyte": Unit("data", 1e6, "MB Mo МБ"),
    "digital-gigabyte": Unit("data", 1e9, "GB Go ГБ"),
    "digital-terabyte": Unit("data", 1e12, "TB To ТБ"),
    "electric-millivolt": Unit("voltage", 1e-3, "mV"),
    "electric-volt": Unit("voltage", 1, "V"),
    "electric-kilovolt": Unit("voltage", 1e3, "kV"),
    "electric-milliampere": Unit("current", 1e-3, "mA"),
    "electric-ampere": Unit("current", 1, "A"),
    "power-watt": Unit("power", 1, "W Вт"),
    "power-kilowatt": Unit("power", 1e3, "kW кВт"),
    "power-megawatt": Unit("power", 1e6, "MW МВт"),
    "frequency-hertz": Unit("frequency", 1, "Hz Гц"),
    "frequency-kilohertz": Unit("frequency", 1e3, "kHz кГц"),
    "frequency-megahertz": Unit("frequency", 1e6, "MHz МГц"),
    "frequency-gigahertz": Unit("frequency", 1e9, "GHz ГГц"),
    "pressure-bar": Unit("pressure", 1e5, "bar"),
    "pressure-kilopascal": Unit("pressure", 1e3, "kPa"),
    "pressure-pound-force-per-square-inch": Unit("pressure", 6895, "psi"),
    "concentr-millimole": Unit("amount", 1e-3, "mmol"),
    "concentr-micromole": Unit("amount", 1e-6, "µmol μmol"),
    "concentr-percent": Unit("share", 1e-2, "% ％ ٪"),
    "concentr-permille": Unit("share", 1e-3, "‰"),
}
CURRENCIES = {"$": "USD", "€": "EUR", "£": "GBP"}
SYMBOLS = {symbol: name for name, unit in UNITS.items() for symbol in unit.symbols.split()}
SYMBOLS |= CURRENCIES | {code: code for code in CURRENCIES.values()}

_IMPERIAL = frozenset(["ounce", "pound", "inch", "foot", "yard", "mile", "gallon", "acre", "fahrenheit"])
ROUNDING = 0.1


def dimension(unit: str) -> str:
    return UNITS[unit].dimension if unit in UNITS else "money"


def is_conversion(value: float, unit: str, other_value: float, other_unit: str) -> bool:
    if unit not in UNITS or unit == other_unit or dimension(unit) != dimension(other_unit):
        return False
    first, second = _in_base_unit(value, unit), _in_base_unit(other_value, other_unit)
    if dimension(unit) == "temperature":
        return abs(first - second) <= max(1, 0.04 * abs(first))
    rounded = dimension(unit) == "time" or _IMPERIAL.intersection(f"{unit}-{other_unit}".split("-"))
    return abs(first - second) <= abs(first) * (
        ROUNDING if rounded else 0.025 * (dimension(unit) == "data") + 1e-9
    )


def _in_base_unit(value: float, unit: str) -> float:
    return (value - 32 * (unit == "temperature-fahrenheit")) * UNITS[unit].size
