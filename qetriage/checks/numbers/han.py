"""Chinese and Japanese numerals."""

HAN_SCALES = {
    character: 10**power
    for characters, power in (("百백", 2), ("千천", 3), ("万萬만", 4), ("亿億憶억", 8), ("兆조", 12))
    for character in characters
}
_DIGITS = {
    character: value
    for value, characters in enumerate(("〇零", "一壹", "二两兩双", "三", "四", "五", "六", "七", "八", "九"))
    for character in characters
}
HAN_NUMERAL = f"[{''.join(_DIGITS)}十百千万萬亿億]{{1,20}}+"
HAN_LANGUAGES = ("zh", "ja", "yue")


def han_value(numeral: str) -> int:
    total = section = digits = 0
    for character in numeral:
        size = 10 if character == "十" else HAN_SCALES.get(character)
        if size is None:
            digits = 10 * digits + _DIGITS[character]
        elif size < 10_000:
            section, digits = section + (digits or 1) * size, 0
        else:
            total, section, digits = total + (section + digits or 1) * size, 0, 0
    return total + section + digits
