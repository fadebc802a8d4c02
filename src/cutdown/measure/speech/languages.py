"""Language codes, as users type them and as files are tagged with them."""

from cutdown.errors import UsageError

_WHISPER_CODES = """
af am ar as az ba be bg bn bo br bs ca cs cy da de el en es et eu fa fi fo fr gl gu ha haw he hi hr
ht hu hy id is it ja jw ka kk km kn ko la lb ln lo lt lv mg mi mk ml mn mr ms mt my ne nl nn no oc
pa pl ps pt ro ru sa sd si sk sl sn so sq sr su sv sw ta te tg th tk tl tr tt uk ur uz vi yi yo zh
"""
_OTHER_NAMES = {
    "ar": "ara arabic",
    "cs": "ces cze czech",
    "da": "dan danish",
    "de": "deu ger german",
    "el": "ell gre greek",
    "en": "eng english",
    "es": "spa spanish",
    "fi": "fin finnish",
    "fr": "fra fre french",
    "he": "heb iw hebrew",
    "hi": "hin hindi",
    "hu": "hun hungarian",
    "id": "ind indonesian",
    "it": "ita italian",
    "ja": "jpn japanese",
    "jw": "jav jv javanese",
    "ko": "kor korean",
    "nl": "nld dut dutch",
    "no": "nor nob nb norwegian",
    "pl": "pol polish",
    "pt": "por portuguese",
    "ro": "ron rum romanian",
    "ru": "rus russian",
    "sv": "swe swedish",
    "th": "tha thai",
    "tr": "tur turkish",
    "uk": "ukr ukrainian",
    "vi": "vie vietnamese",
    "zh": "zho chi chinese",
}
_CODES = {code: code for code in _WHISPER_CODES.split()} | {
    name: code for code, names in _OTHER_NAMES.items() for name in names.split()
}


def language_code(tag: str | None) -> str | None:
    """Whisper's code for "de", "ger", "de-AT" or "German"; None for an unknown language."""
    return _CODES.get(str(tag).strip().lower().replace("_", "-").partition("-")[0])


def parse_language(language: str | None) -> str | None:
    if language is None or language == "auto":
        return None
    if code := language_code(language):
        return code
    raise UsageError(f"`language` {language!r} is not a language code such as en, de or zh")
