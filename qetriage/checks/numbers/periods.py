"""Words for "each" and for periods of time that CLDR lacks, as patterns in small letters."""

from typing import NamedTuple

PERIODS = tuple(f"duration-{name}" for name in ("second", "minute", "hour", "day", "week", "month", "year"))


class PeriodWords(NamedTuple):
    each: str = ""  # before a noun
    nouns: str = ""  # the start of one for each of PERIODS, with commas between
    adverbs: str = ""  # the start of a word that means "each minute", "each hour" and so on
    hints: str = ""  # parts of other words that speak of an hour, a day and so on


PERIOD_WORDS = {
    "en": PeriodWords(
        "per|(?<!half )(?<!of )an?|each|every",
        "second,minute,hour,day,week,month,year|annum",
        ",hourly,daily,weekly,monthly,yearly|annual",
        r"hr|ph\b,night|diem|morning,,pcm,p\.?a\b",
    ),
    "de": PeriodWords(
        "pro|je|am|im|in der|die|jede[nrs]?",
        "sekunde,minute,stunde,tag,woche,monat,jahr",
        "minütlich,stündlich,täglich,wöchentlich,monatlich,jährlich",
        r"std|stünd,täg|tgl|nacht,wöch,mtl,jähr|p\. ?a\.",
    ),
    "nl": PeriodWords(
        "per|elke?|iedere?",
        "seconde,minu,uur,dag|etmaal,week|weken,maand,jaar",
        ",,dagelijks|daags,wekelijks,maandelijks,jaarlijks",
        "uren,daag|nacht,,,jar",
    ),
    "sv": PeriodWords(
        "per|varje|om|i",
        "sekund,minut,timm,dag|dygn,veck,månad,år",
        ",,daglig,veckovis,månatlig|månadsvis,årlig",
        "tim,natt,,,",
    ),
    "da": PeriodWords(
        r"pr\.?|per|hvert?|om|i",
        "sekund,minut,time,dag|døgn,uge,måned,år",
        ",,daglig,ugentlig,månedlig,årlig",
        ",nat,,md,",
    ),
    "no": PeriodWords(
        r"pr\.?|per|hvert?|om|i",
        "sekund,minutt,time,dag|døgn,uke,måned,år",
        ",,daglig,ukentlig,månedlig,årlig",
        ",natt,,mnd,",
    ),
    "fr": PeriodWords(
        "par|chaque|tous les|toutes les",
        r"seconde,minute,heure,jour,semaine,mois,ans?\b|année",
        ",,quotidien|journali[eè]r,hebdomadaire,mensuel,annuel",
        "horaire,nuit,hebdo,mensu,annu",
    ),
    "es": PeriodWords(
        "por|al|a la|cada|todos los|todas las",
        "segundo,minuto,hora,día,semana,mes,año",
        ",,diariamente|diari[ao]s|a diario,semanal,mensual,anual",
        ",diari|jornad|noche|cotidian,,,",
    ),
    "pt": PeriodWords(
        "por|ao|cada|todos os|todas as",
        "segundo,minuto,hora,dia,semana,mês|meses,ano",
        ",,diariamente|diári[ao],semanal|semanais,mensal|mensais,anual|anuais",
        "horár,noite,,,",
    ),
    "it": PeriodWords(
        "al|alla|a|ogni|per|tutti i|tutte le|all(?=')|l(?=')",
        r"second,minut,or[ae]\b,giorn|die\b,settiman,mes[ei],ann[oi]",
        ",,quotidianamente|giornalier|giornalmente,settimanal,mensil,annual|annu[aoei]",
        "orari,dì|nott|quotidian,,,",
    ),
    "ro": PeriodWords(
        "pe|în fiecare",
        r"secund,minut,or[ăe],zi,săptămân,lun[ăi],an\b|ani",
        ",,zilnic,săptămânal,lunar,anual",
        "ora,noapte,,luna,anu",
    ),
    "pl": PeriodWords(
        "na|co|w ciągu|każdego|w",
        "sekund,minut,godzin,dzień|dni|dob[ęayi],tydzień|tygodni,miesiąc|miesięc,rok|lat",
        ",,dziennie|codzien,tygodniow|cotygodniow,miesięczn|comiesięczn,roczn|coroczn",
        "godz,dzien|dob,,mies,",
    ),
    "cs": PeriodWords(
        "za|na|každ[ýoué]+",
        r"sekund|vteřin,minut,hodin,den\b|dn[yůíe],týd[en],měsíc,rok|let",
        ",,denn|každodenn,týdn[ěí]|týdenn,měsíčn,ročn|každoročn",
        "hod,,,měs,roc",
    ),
    "ru": PeriodWords(
        "в|за|на|кажд[ыуо][йюе]",
        "секунд,минут,час,день|дн[яе]|сут[ко],недел,месяц,год|лет",
        "ежеминутн,ежечасн,ежедневн|суточн,еженедельн,ежемесячн,ежегодн",
        ",сут|ноч,нед,мес,",
    ),
    "uk": PeriodWords(
        "на|за|в|у|кож[ен][а-я]+",
        "секунд,хвилин,годин,день|дн[іяе]|доб[уи]|діб,тиждень|тижн,місяц,рік|рок",
        "щохвилин,щогодин,щодня|щоденн|добов,щотиж,щомісяц|щомісячн,щороку|щорічн",
        "год,ден|доб,тиж,міс,річ",
    ),
    "el": PeriodWords(
        "ανά|κάθε|την?|τον?",
        "δευτερόλεπτ,λεπτ,ώρ,ημέρ|μέρ[αε],εβδομάδ,μήν,χρόν|έτ[οη]",
        ",ωριαί,καθημεριν|ημερήσι|ημερησίως,εβδομαδια,μηνια,ετήσι|ετησίως",
        "ωρ,ημερ,βδομ,μην,ετ|χρον",
    ),
    "tr": PeriodWords(
        "her",
        r"saniye,dakika,saat,gün,hafta,ay(?:\b|[dıl]),yıl|sene",
        r"dakikada,saatte,günde\b|günlük,haftada\b|haftalık,ayda\b|aylık,yılda\b|yıllık",
        "",
    ),
    "fi": PeriodWords(
        "joka|per",
        "sekun,minuut,tun[tn],päiv|vuorokau,viik,kuukau,vuo[sdtn]",
        "minuutissa,tunnissa|tunneittain,päivässä|päivittäi|vuorokaudessa,viikossa|viikoittai,"
        "kuukaudessa|kuukausittai|kuussa,vuodessa|vuosittai",
        ",vrk,vko,kk,",
    ),
    "hu": PeriodWords(
        "minden",
        "másodperc,perc,ór[aá],nap,hét|het,hónap,év",
        r"percenként,óránként,naponta|napi\b,hetente|heti\b,havonta|havi\b,évente|évi\b",
        "",
    ),
    "id": PeriodWords(
        "per|setiap|tiap",
        "detik,menit,jam,hari,minggu|pekan,bulan,tahun",
        ",,sehari|harian,seminggu|mingguan,sebulan|bulanan,setahun|tahunan",
        "",
    ),
    "vi": PeriodWords("mỗi|hàng|hằng|một", "giây,phút,giờ|tiếng,ngày,tuần,tháng,năm", "", ",đêm,,,niên"),
    "hi": PeriodWords(
        "प्रति|हर|प्रत्येक",
        "सेकंड,मिनट,घंट,दिन,सप्ताह|हफ़्त|हफ्त,महीन|माह,वर्ष|साल",
        ",,रोज़|रोज|दैनिक|प्रतिदिन|दिन में,साप्ताहिक|हफ़्ते में|सप्ताह में,मासिक|महीने में,वार्षिक|सालाना|साल में",
        "",
    ),
    "ar": PeriodWords(
        "كل|لكل|في",
        "ثاني|ثوان,(?:ال)?دقي?[قا],(?:ال)?ساع,(?:ال)?يوم|أيام,(?:ال)?أسبوع|أسابيع,(?:ال)?شهر|أشهر,"
        "(?:ال)?سن[ةو]|(?:ال)?عام|أعوام",
        ",,(?:ال)?يومي(?!ن),(?:ال)?أسبوعي(?!ن),(?:ال)?شهري(?!ن),(?:ال)?سنوي",
        "",
    ),
    "th": PeriodWords(
        "ต่อ|ทุก",
        "วินาที,นาที,ชั่วโมง,วัน,สัปดาห์|อาทิตย์,เดือน,ปี",
        "นาทีละ,ชั่วโมงละ,วันละ|รายวัน,สัปดาห์ละ|รายสัปดาห์,เดือนละ|รายเดือน,ปีละ|รายปี",
        "ชม,,,,",
    ),
    "zh": PeriodWords(
        "每[一1]?|[一1](?=.{1,3}?[\\d一两兩三四五六]+ ?[次片粒])",
        "秒,分[钟鐘],[个個]?(?:小[时時]|[钟鐘][头頭]),天|日,[个個]?(?:周|週|星期|礼拜|禮拜),[个個]?月,年",
        "",
        "[时時],[晚夜],,,",
    ),
    "ja": PeriodWords(
        "毎|[一1１](?=.{1,3}?(?:に|あたり|当たり|につき|[\\d一二三四五]))",
        "秒,分,時間?,日,週間?,[かヶカヵケ箇]?月,年",
        r",,日に(?=[\d一二三四]),週に?(?=[\d一二三四]+[回度]),"
        r"月に?(?=[\d一二三四]+[回度])|月額,年に?(?=[\d一二三四]+[回度])|年額",
        ",[晩夜],,,",
    ),
    "ko": PeriodWords(
        "매|1(?=[일주] \\d)",
        "초,분,시간,일,주,개월|달|월,년|해",
        r"분당,시간당,하루에?(?= ?(?:\d|[한두세네] )),일주일에|주당|주(?= ?\d+회),"
        r"한 달에|월(?= ?\d+회),연간|일 년에|연(?= ?\d+회)",
        "시,하루|날,,,연",
    ),
}
QUARTERLY = {
    "en": "quarterly",
    "de": "vierteljährlich|quartalsweise",
    "fr": "trimestriel",
    "es": "trimestral",
    "pt": "trimestra",
    "it": "trimestral",
    "ro": "trimestrial",
    "nl": "driemaandelijks",
    "sv": "kvartalsvis",
    "da": "kvartalsvis",
    "pl": "kwartaln",
    "cs": "čtvrtletně",
    "ru": "ежеквартальн",
    "uk": "щокварталь?",
    "hu": "negyedévente",
    "fi": "neljännesvuosittai",
    "ja": "四半期ごと",
    "zh": "每[个個]?季",
    "ko": "분기마다|분기별",
}  # fmt: skip
PERIOD_WORDS["nb"] = PERIOD_WORDS["no"]
