import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qetriage.checks import CheckOptions, run_checks
from qetriage.checks.numbers import respell_amounts
from qetriage.segment import Segment
from qetriage.text import languages, prose


def segment(pair, source, target):
    return Segment("1", languages.parse_pair(pair), prose.extract(source), prose.extract(target))


def sure_faults(*texts):
    return [found for found in run_checks(segment(*texts), CheckOptions()) if found.weight != "doubtful"]


# The pair, the source, the target with {} for a wording, the right wording, a wrong one, and what is marked.
FACTS = {
    "number-changed": [
        ("en-fr", "Take two tablets.", "Prenez {} comprimés.", "deux", "trois", "trois"),
        (
            "en-de",
            "Take one tablet daily.",
            "Nehmen Sie täglich {} ein.",
            "eine Tablette",
            "zwei Tabletten",
            "zwei",
        ),
        ("en-ru", "Take it twice a day.", "Принимайте {} в сутки.", "дважды", "раз", "раз"),
        ("en-ja", "Take it once a day.", "1日{}回服用してください。", "1", "2", "2"),
        ("en-zh", "Take it twice a day.", "一天服用{}次。", "两", "三", "三"),
        ("en-ko", "Take it twice a day.", "하루에 {} 번 복용하세요.", "두", "다섯", "다섯"),
        ("en-th", "Take it twice a day.", "รับประทานวันละ{}ครั้ง", "สอง", "สาม", "สาม"),
        ("en-bg", "Take three tablets.", "Вземете {} таблетки.", "три", "четири", "четири"),
        ("de-en", "Warten Sie 6 Tage.", "Wait for {} days.", "six", "sixty", "sixty days"),
        ("en-pt", "One hundred and eight beds", "Cento e {} camas", "oito", "nove", "Cento e nove"),
        ("en-es", "The third attempt", "El {} intento", "tercer", "quinto", "quinto"),
        ("en-ja", "It began in 2019.", "{}に始まった。", "令和元年", "令和二年", "令和二年"),
        ("ja-en", "平成10年の予算", "The budget for {}", "1998", "2010", "2010"),
        ("en-th", "It opened in 2015.", "เปิดในปี พ.ศ. {}", "๒๕๕๘", "2015", "พ.ศ. 2015"),
        ("en-zh-TW", "It opened in 2023.", "於民國{}年開幕。", "112", "110", "民國110年"),
        ("en-fa", "It opened on 4 April 2021.", "در ۱۵ فروردین {} افتتاح شد.", "۱۴۰۰", "۱۳۹۵", "۱۳۹۵"),
        ("en-ar", "It opened in 2023.", "افتتح عام {} هـ.", "1445", "1440", "1440"),
        ("en-zh", "Shoes are 15% off.", "鞋子打{}折。", "85", "1.5", "1.5折"),
        ("zh-en", "全场七折", "{}% off everything", "30", "70", "70%"),
        ("en-ja", "35% of users", "ユーザーの{}", "3割5分", "3割", "3割"),
        ("en-fr", "Fill one third of it.", "Remplissez-en {}.", "un tiers", "la moitié", "moitié"),
        ("en-de", "Two thirds agreed.", "{} sagten ja.", "Zwei Drittel", "Drei Viertel", "Drei Viertel"),
        ("en-tr", "Turn it three-quarters of a turn.", "{} tur çevirin.", "Dörtte üç", "Çeyrek", "Çeyrek"),
        ("en-ja", "Fill 2/3 of it.", "{}まで入れます。", "3分の2", "2分の3", "2分の3"),
        ("en-es", "Take ½ tablet.", "Tome {} comprimido.", "medio", "¼", "¼"),
        ("en-ar", "Take three tablets.", "تناول {}.", "ثلاثة أقراص", "قرصين", "قرصين"),
        ("en-he", "Wait three days.", "המתן {}.", "שלושה ימים", "יומיים", "יומיים"),
        ("ja-en", "昭和50年代の家", "A house of the late {}s", "1970", "1950", "1950"),
        ("ja-en", "R5年度の予算", "The budget for {}", "2023", "2005", "2005"),
    ],
    "number-added": [("en-ja", "A hexadecimal value", "{}進数の値", "16", "10", "10")],
    "unit-changed": [
        ("en-pt", "Wait six weeks.", "Aguarde seis {}.", "semanas", "meses", "seis meses"),
        ("en-fr", "Infuse at 5 ml/h.", "Perfuser à 5 {} par heure.", "ml", "litres", "5 litres"),
    ],
    "rate-changed": [
        ("en-de", "The dose is 5 mg/kg.", "Die Dosis ist 5 mg{}.", " pro Kilogramm", "", "5 mg"),
        ("en-de", "The dose is 5 mg.", "Die Dosis ist 5 mg{}.", "", "/kg", "5 mg/kg"),
        ("en-es", "Give 5 mg/kg/day.", "Administre 5 mg{}/día.", "/kg", "", "5 mg"),
        ("en-fr", "4 g per day for 5 days", "4 g par {} pendant 5 jours", "jour", "semaine", "par semaine"),
        ("en-de", "Apply twice daily.", "Zweimal {} auftragen.", "am Tag", "wöchentlich", "wöchentlich"),
        (
            "en-de",
            "Water it twice a week.",
            "{} gießen.",
            "Zweimal pro Woche",
            "Alle zwei Wochen",
            "zwei Wochen",
        ),
    ],
    "comparison-changed": [
        ("en-de", "Store at <25 °C.", "{} 25 °C lagern.", "Unter", "Bei", "25 °C"),
        ("en-ja", "Patients aged ≥65", "65{}の患者", "以上", "才", "65"),
        ("en-es", "Only if it is > 30 ml/min.", "Solo si es {} 30 ml/min.", "superior a", "<", "30 ml"),
        ("en-de", "Age >= 18", "Alter {} 18", "≥", ">", "18"),
    ],
    "part-number-changed": [
        ("en-fr", "Use the M404dn.", "Utilisez la {}.", "M404DN", "M404dw", "M404dw"),
        ("en-de", "Use the i7-8700K.", "Nutzen Sie den {}.", "i7-8700K", "i7-8700T", "i7-8700T"),
        ("en-de", "Use the AX-200B seal.", "Die {}-Dichtung verwenden.", "AX-200B", "AX-200", "AX-200"),
        ("en-ru", "Use part AX-200B.", "Используйте деталь {}.", "АХ-200В", "AX-200C", "AX-200C"),
        ("en-fr", "Error E14 appears.", "L'erreur {} s'affiche.", "E 14", "F14", "F14"),
    ],
    "debris": [
        ("en-de", "The premium is due.", "Die Versicherungs{}prämie ist fällig.", "", "@@ ", "@@"),
        ("en-de", "The café is open.", "Das Caf{} ist offen.", "é", "\ufffd", "\ufffd"),
        ("en-de", "The size is wrong.", "Die {} ist falsch.", "Größe", "GrÃ¶ÃŸe", "GrÃ¶ÃŸe"),
        ("en-de", 'Select "Taxes".', "Wählen Sie {}Steuern.", "„", "⁇ ", "⁇"),
    ],
}

RIGHT = [
    ("de-en", "2 Drittel stimmten zu.", "Two-thirds agreed."),
    ("en-fr", "Make a 3D model", "Créer un modèle tridimensionnel"),
    ("en-de", "Must be greater than 0", "Muss positiv sein"),
    ("en-de", "It takes two or three days.", "Es dauert ein paar Tage."),
    ("en-fr", "Take it twice a day.", "Prenez-le une fois le matin et une fois le soir."),
    ("en-fr", "Add 1/2 cup of milk.", "Ajoutez une demi-tasse de lait."),
    ("en-de", "Add half a pound.", "Geben Sie ein Viertel Kilo dazu."),
    ("en-es", "A quarter of them agreed.", "Una cuarta parte aceptó por medio de una carta."),
    ("en-fr", "Half of it goes to a third party.", "50 % vont à un tiers."),
    ("en-he", "Wait 2 days.", "המתן יומיים."),
    ("en-de", "The AX-200s are sold out.", "Die AX-200er sind ausverkauft."),
    ("en-de", "Open Settings > 2 columns", "Öffnen Sie in den Einstellungen 2 Spalten"),
    ("en-fr", "Wait two weeks.", "Attendez quinze jours."),
    ("en-de", "Wait two days.", "Warten Sie 48 Stunden."),
    ("en-de", "It is on the second floor.", "Es liegt im ersten Stock."),
    ("en-de", "Come at half past two.", "Komm um halb drei."),
    ("en-fr", "Come at five pm.", "Venez à dix-sept heures."),
    ("en-es", "You have ten seconds.", "Tienes diez segundos."),
    ("en-tr", "Over the past two years", "Son iki yılda"),
    ("en-fr", "Costs fell by a fifth.", "Les coûts ont baissé de 20 %."),
    ("en-de", "At most 4 g per day", "Höchstens 4 g in 24 Stunden"),
    ("en-de", "At most 4 g per day", "Die Tageshöchstdosis ist 4 g"),
    ("en-ru", "5 mg/kg/day at 80 km/h", "5 мг/кг/сут при 80 км/ч"),
    ("en-de", "If < 5 or > 5", "Wenn > 5 oder < 5"),
    ("en-fr", "In Q3, EU27 sales of 5GB plans, ICD-10", "Au T3, ventes UE27 de forfaits 5GO, CIM-10"),
    ("en-zh", "80% of the price", "原价的8折"),
    ("en-ja", "9 out of 10 users", "ユーザーの9割"),
    ("en-pt", "No, “SISTER”", "Não, “IRMÃ”"),
    ("en-de", "The sign \ufffd means a lost byte.", "Das Zeichen \ufffd steht für ein verlorenes Byte."),
]


@pytest.mark.parametrize(
    ("check", "pair", "source", "target", "right", "wrong", "marked"),
    [(check, *case) for check, cases in FACTS.items() for case in cases],
)
def test_a_wrong_fact_is_marked_and_the_right_one_passes(check, pair, source, target, right, wrong, marked):
    assert sure_faults(pair, source, target.format(right)) == []
    (found,) = sure_faults(pair, source, target.format(wrong))
    assert found.id == check
    assert target.format(wrong)[found.spans[0].start : found.spans[0].end] == marked


@pytest.mark.parametrize(
    ("pair", "source", "right", "wrong", "target"),
    [
        ("en-de", "Wait {} minutes.", 15, 20, "Warten Sie eine Viertelstunde."),
        ("en-de", "Wait {} minutes.", 90, 80, "Warten Sie anderthalb Stunden."),
        ("en-de", "Take it every {} hours.", 12, 8, "Nehmen Sie es zweimal täglich."),
        ("en-de", "Billed every {} months.", 3, 5, "Vierteljährliche Abrechnung."),
        ("en-ar", "Wait {} hours.", 48, 72, "انتظر يومين."),
    ],
)
def test_a_time_may_be_given_in_a_longer_period(pair, source, right, wrong, target):
    assert sure_faults(pair, source.format(right), target) == []
    assert sure_faults(pair, source.format(wrong), target)


def test_an_article_is_not_named_as_what_a_lost_number_became():
    (found,) = sure_faults("en-fr", "Use 32 colours", "Utiliser une palette")
    assert found.message == "32 is missing"


@pytest.mark.parametrize(("pair", "source", "target"), RIGHT)
def test_a_fact_said_another_way_is_no_fault(pair, source, target):
    assert sure_faults(pair, source, target) == []


@pytest.mark.parametrize(
    ("pair", "source", "target", "respelled"),
    [
        ("en-de", "Walk 5 miles at 3 pm.", "Gehen Sie um 15 Uhr 8 km.", "Walk 8 km at 15 Uhr."),
        ("ja-en", "令和6年の予算", "The budget for 2024", "2024の予算"),
        ("en-zh", "Shoes are 20% off today.", "今天鞋子打8折。", "Shoes are 8折 today."),
        ("en-ja", "At 3:30 p.m., 120 million", "15時30分に1億2000万", "At 15時30分, 1億2000万"),
        ("en-de", "Wait two weeks.", "Warten Sie 14 Tage.", "Wait 14 Tage."),
        ("en-de", "He is 6 feet 2 inches tall.", "Er ist 1,88 m groß.", "He is 1,88 m tall."),
        ("en-de", "About a mile off", "Etwa 1,6 km entfernt", "About 1,6 km off"),
        ("en-de", "Walk 5 miles, 1,000.5 m.", "Gehen Sie 5 km, 1.000,5 m.", None),
        ("en-de", "Walk 5 miles.", "Gehen Sie 80 km.", None),
        ("en-zh", "Shoes are 20% off.", "鞋子打2折。", None),
    ],
)
def test_only_a_right_conversion_is_respelled(pair, source, target, respelled):
    assert respell_amounts(segment(pair, source, target))[:2] == (respelled or source, target)


def test_a_span_of_the_respelled_source_maps_back():
    source = "Walk 5 miles north."
    respelled = respell_amounts(segment("en-de", source, "Gehen Sie 8 km nach Norden."))
    for shown, original in (("8 km", "5 miles"), ("north.", "north.")):
        start = respelled.source.index(shown)
        assert (
            source[respelled.source_offsets[start] : respelled.source_offsets[start + len(shown)]] == original
        )


PIECES = [
    *("分の", "½", "half", "quarter", "零", "代"),
    *"015./ <折割成分年三十İß",
    "令和",
    "พ.ศ. ",
    "two ",
    "a day",
    " mg",
    "/kg",
    " miles",
    " km",
    " pm",
    "AX-",
    "Ã©",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.sampled_from(["en-zh", "ja-en", "en-th", "fa-de", "en-zu"]), TEXTS, TEXTS)
def test_odd_text_keeps_spans_and_offsets_in_bounds(pair, source, target):
    odd = segment(pair, source, target)
    spans = [span for found in run_checks(odd, CheckOptions()) for span in found.spans]
    assert all(0 <= span.start < span.end <= len(odd.target.prose) for span in spans)
    respelled = respell_amounts(odd)
    offsets = list(respelled.source_offsets)
    assert offsets == sorted(offsets)
    assert (len(offsets), offsets[-1]) == (len(respelled.source) + 1, len(odd.source.prose))
