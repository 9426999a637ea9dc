"""Words that an encoder takes for alike, and that turn a meaning round.

In a set, `|` stands between meanings, and a space between words for one meaning. `*` is any ending.
"""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from functools import cache

from babel import Locale, UnknownLocaleError

from qetriage.checks.words import fold
from qetriage.text import languages

_NEGATIONS = {
    "en": "not no never none nothing nobody neither without cannot t",
    "de": "nicht nichts kein* nie niemals niemand ohne weder",
    "fr": "pas jamais aucun* rien sans ni non",
    "es": "no nunca jamás ningun* nada nadie sin ni",
    "it": "non mai nessun* niente nulla senza",
    "nl": "niet geen nooit niets niemand zonder",
    "pt": "não nunca jamais nenhum* nada ninguém sem nem",
    "ru": "не нет нельзя никогда без ни",
    "pl": "nie nigdy bez",
    "sv": "inte ej aldrig ingen inget inga utan",
    "ja": "ん ず な",
    "ko": "않* 없* 못* 아니* 마십시오 마세요",
    "zh": "不 没 沒 未 无 無 勿 非 别",
}
_SETS = {
    "en": """open*|clos* shut*, on|off, left|right, up upper top|down lower bottom, before|after, above
        over|below under, start* begin*|stop* end finish*, more|less fewer, most max*|least min minimum,
        first|last, next|previous, increas* rais*|decreas* reduc* lower*, tighten*|loosen*, add added|remov*
        delet*, push*|pull*, hot warm|cold cool, high*|low lower, large* big|small*, full|empty, allow*
        accept* approv*|den* reject* forbid* block*, show*|hid*, buy*|sell*, send* sent|receiv*, front
        forward*|back rear backward*, inside|outside, in|out, and|or, true|false, all every|some,
        always|sometimes, must shall|may can|should, hourly|daily|weekly|monthly|yearly annual*,
        red|green|blue|yellow|black|white, north*|south*|east*|west*, he him his|she her, from|to, wet|dry,
        slow*|fast quick*, second seconds|minute*|hour*|day days|week weeks|month months|year years, win*
        won|los*, undo|redo, one|two, new*|old*""",
    "de": """öffne* geöffnet offen|schließ* geschlossen, ein an|aus, link*|recht*, oben ober*|unten untere*,
        vor bevor|nach nachdem, über|unter, start* beginn*|stop* beend*, mehr|weniger, höchstens
        maximal*|mindestens minimal*, erste*|letzte*, nächste*|vorherige*, erhöh* steig*|verringer* senk*
        sink* reduzier*, fest*|lös* locker*, heiß* warm*|kalt* kühl*, hoch hohe* höher*|niedrig*,
        groß*|klein*, voll*|leer*, erlaub* zulässig|verbot* verbiet*, käufer*|verkäufer*, vorn*
        vorder*|hinten hinter*, innen innerhalb|außen außerhalb, und|oder, alle|einige, immer|manchmal, muss
        müssen|kann können darf dürfen|sollte*, stündlich|täglich|wöchentlich|monatlich|jährlich, er ihn
        ihm|sie, rot rote*|grün*|blau*|gelb*|schwarz*|weiß*, nass* feucht*|trocken*, langsam*|schnell*, neu
        neue*|alt alte*""",
    "fr": """ouvr* ouvert*|ferm*, gauche|droite, haut* supérieur*|bas basse inférieur*, avant|après arrière,
        dessus sur|dessous sous, démarr* commenc*|arrêt*, plus|moins, maxim*|minim*, premi*|derni*,
        suivant*|précédent*, augment*|diminu* rédui*, chaud*|froid*, grand*|petit*, plein*|vide*, autoris*
        accept*|interdi* refus*, achet*|vend*, et|ou, tous|certain*, toujours|parfois, doit doivent
        devez|peut peuvent pouvez|devrai*, il|elle, rouge*|vert verte*|bleu*|jaune*|noir*|blanc*""",
    "es": """abr* abiert*|cerr* cierr*, encend* enciend*|apag*, izquierd*|derech*, arriba superior*|abajo
        inferior*, antes|después, encima|debajo, inici* comien*|deten*, más|menos, máxim*|mínim*,
        primer*|últim*, siguiente*|anterior*, aument*|disminu* redu*, caliente*|frí*, grande*|pequeñ*,
        llen*|vací*, permit* acept*|prohib* rechaz*, compra*|vend*, y|o, todos|algun*, debe deben|puede
        pueden|debería*, roj*|verde*|azul*|amarill*|negr*|blanc*""",
    "it": """apr* apert*|chiu*, accen* acces*|spegn* spent*, sinistr*|destr*, sopra superior*|sotto
        inferior*, prima|dopo, avvi*|arrest* ferm*, più|meno, massim*|minim*, aument*|diminu* ridu*,
        cald*|fredd*, pien*|vuot*, e|o, consent* accett*|viet* rifiut*, deve devono|può possono|dovrebbe*""",
    "nl": """open* geopend|sluit* gesloten, aan in|uit, link*|recht*, boven|onder, voor voordat|na nadat,
        start*|stop*, meer|minder, maxim*|minim* minstens, verho*|verla*, warm* heet|koud*, vol|leeg, en|of,
        moet*|mag mogen kan kunt kunnen""",
    "pt": """abr* abert*|fech*, esquerd*|direit*, acima superior*|abaixo inferior*, antes|depois após,
        mais|menos, máxim*|mínim*, aument*|diminu* reduz*, quente*|fri*, chei*|vazi*, e|ou, permit*
        aceit*|proib* rejeit*, deve devem|pode podem""",
    "ru": """откр*|закр*, включ*|выключ* отключ*, лев* влево слева|прав* вправо справа, верх* вверх
        выше|ниж* вниз, до перед|после, более больше|менее меньше, максим*|миним*, увелич* повы*|уменьш*
        сниз* сниж*, горяч*|холодн*, и|или, разреш*|запре*, долж* необходимо|может могут можно можете""",
    "zh": "开 開|关 關, 左|右, 上|下, 前|后 後, 高|低, "
    "大|小, 多|少, 增|减 減, 热 熱|冷, 内 內|外, 买 買|卖 賣",
    "ja": "開|閉, 左|右, 上|下, 前|後, 高|低, 大|小, 増|減, 内|外",
}
_PREFIXES = """|un, |non, |dis, |de, |des, |in, |im, |ir, |il, |anti, |counter, |gegen, |on, |ne, |не,
    en|dis, en|de, in|ex, im|ex, in|de, in|out, up|down, over|under, pre|post, hyper|hypo, ein|aus, an|aus,
    an|ab, auf|ab, auf|zu, ver|ent, hoch|herunter, uber|unter, in|uit"""
_SHORTEST_ROOT = 3


def is_negated(words: Iterable[str], language: str) -> bool:
    pattern = _pattern(_NEGATIONS.get(languages.primary(language), ""))
    return any(map(pattern.fullmatch, words))


def are_opposed(first: Collection[str], second: Collection[str], language: str) -> bool:
    """`first` and `second` are the folded words that only one of two texts has."""
    if is_negated(first, language) != is_negated(second, language):
        return True
    for meanings in _sets(languages.primary(language)):
        ours, theirs = (
            {at for at, m in enumerate(meanings) if any(map(m.fullmatch, side))} for side in (first, second)
        )
        if ours and theirs and ours != theirs:
            return True
    return any(_roots(first, one) & _roots(second, other) for one, other in _opposed_prefixes())


def _roots(words: Iterable[str], prefix: str) -> set[str]:
    return {
        word[len(prefix) :]
        for word in words
        if word.startswith(prefix) and len(word) >= len(prefix) + _SHORTEST_ROOT
    }


@cache
def _opposed_prefixes() -> list[list[str]]:
    pairs = [pair.strip().split("|") for pair in _PREFIXES.split(",")]
    return pairs + [pair[::-1] for pair in pairs]


@cache
def _sets(language: str) -> list[list[re.Pattern[str]]]:
    sets = [each.split("|") for each in _SETS.get(language, "").split(",")]
    with suppress(UnknownLocaleError, ValueError):
        locale = Locale.parse(language)
        sets += [list(names["format"]["wide"].values()) for names in (locale.days, locale.months)]
    return [list(map(_pattern, meanings)) for meanings in sets]


@cache
def _pattern(words: str) -> re.Pattern[str]:
    return re.compile("|".join(re.escape(fold(word)).replace(r"\*", ".*") for word in words.split()))
