"""The small words that show where a sentence begins, and whether it leans on the one before.

They also tell which language a text is in.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from cutdown.speech.text import UNSPACED

_WORD = re.compile(r"[^\s.,;:!?'’\"“”„«»()¿¡…，。、！？।-]+")
_MOST_OPENING_CHARACTERS = 60
_MOST_SAMPLED_TEXTS = 5000


@dataclass(frozen=True)
class Wording:
    """One language's words. Each field lists them with spaces between, and `_` within a phrase."""

    leaning: str
    """A sentence that starts so refers back: "this", "so", "because"."""
    pointing: str = ""
    """These refer back from anywhere in a sentence's first words: "each of these"."""
    neutral: str = ""
    """These may come before a leaning word, and say nothing themselves: "and", "well"."""
    standing: str = ""
    """These start as a leaning word does, but need nothing before them: "this week"."""
    dangling: str = ""
    """No sentence ends with these: "the", "of"."""
    continuing: str = ""
    """A full stop before these ends nothing: the sentence goes on with "or"."""
    opening: str = ""
    """Other words that often start a sentence, and are no names."""
    correcting: str = ""
    """Among a sentence's first words, these take back the one before: "I meant"."""
    announcing: str = ""
    """These promise something, which the next sentence then says: "one important thing"."""

    def corrects(self, text: str) -> bool:
        return _holds(_words(text[:_MOST_OPENING_CHARACTERS]), self.correcting)

    def announces(self, text: str) -> bool:
        return _holds(_words(text), self.announcing)

    def leans(self, text: str) -> bool:
        words = _words(text[:_MOST_OPENING_CHARACTERS])
        leans = _holds(words, self.pointing)
        while words:
            if _starts_with(words, self.standing):
                return False
            # "So" may itself come before "let's turn to", which stands alone.
            leans = leans or _starts_with(words, self.leaning)
            if words[0] not in self.neutral.split():
                break
            words = words[1:]
        return leans

    def dangles(self, word: str) -> bool:
        return word.strip(" .").lower() in self.dangling.split()

    def continues(self, word: str) -> bool:
        return _starts_with(_words(word), self.continuing)

    def opens(self, word: str) -> bool:
        return not self.opening or _starts_with(_words(word), f"{self.opening} {self.leaning}")


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _holds(words: list[str], phrases: str) -> bool:
    text = f"_{'_'.join(words)}_"
    return any(f"_{phrase}_" in text for phrase in phrases.split())


def _starts_with(words: list[str], phrases: str) -> bool:
    start = "_".join(words) + "_"
    return any(
        start.startswith(phrase if UNSPACED.match(phrase) else f"{phrase}_")
        for phrase in phrases.split()
    )


_WORDINGS = {
    "en": Wording(
        leaning="this that these those it its they their he she his her such so but because "
        "therefore thus hence however nevertheless otherwise instead which whereas or else "
        "then also as_a_result for_example for_instance for_this for_that in_other_words "
        "in_that_case in_this_case on_the_other_hand after_that the_latter the_same both cause "
        "here",
        pointing="these those the_same the_latter such_a this_way this_means",
        neutral="and so but well now okay ok oh um uh yeah yes no right actually basically",
        standing="this_week this_year this_morning this_talk this_lecture this_tutorial this_video "
        "this_meeting this_course today let first next the_next the_first the_second the_third "
        "to_sum to_summarize to_summarise in_summary in_conclusion it_is_important it_s_important "
        "it_is_possible it_s_possible it_turns_out what how",
        dangling="a an the of to and or but with for from at as into than my our your their if "
        "because whose",
        continuing="or whereas",
        opening="the a an we you now okay well let to in on if when what how there and for as "
        "type press go next first some all",
        correcting="that_is_wrong that_s_wrong that_is_not_right that_s_not_right that_is_not_true "
        "that_s_not_true that_s_incorrect i_meant correction scratch_that no_wait no_actually "
        "actually_no no_sorry sorry_no i_misspoke my_mistake that_has_changed that_s_changed",
        announcing="is_one_important is_one_thing is_one_more s_one_thing s_one_more is_a_catch "
        "s_a_catch is_the_following are_the_following as_follows here_s_the_thing here_s_why "
        "here_s_how here_is_why here_is_how",
    ),
    "de": Wording(
        leaning="dies diese dieser dieses diesen das_ist das_heißt das_bedeutet das_war das_liegt "
        "er es deshalb daher deswegen darum dadurch damit dabei dafür dazu also aber denn weil "
        "jedoch trotzdem außerdem dann sonst oder zum_beispiel",
        pointing="diese dieser diesen deshalb daher deswegen dadurch",
        neutral="und also aber ja nun äh ähm okay",
        standing="es_gibt heute zuerst",
        dangling="der dem des eine einen einer und oder von für dass weil im zum zur",
        continuing="oder sondern",
        opening="der die das ein eine wir ich sie in wenn was wie jetzt heute und",
        correcting="stimmt_nicht das_ist_falsch ich_meinte korrektur",
        announcing="folgendes wie_folgt",
    ),
    "es": Wording(
        leaning="esto eso este esta estos estas ese esa ellos ellas él ella por_eso por_lo_tanto "
        "por_ejemplo así entonces pero porque sin_embargo además es_decir o",
        pointing="estos estas esos esas",
        neutral="y pues bueno entonces pero eh",
        standing="hoy vamos esta_semana",
        dangling="el la los las un una de del y con para por en que",
        opening="el la los las un una en si cuando ahora hoy vamos y hay",
        correcting="quise_decir mejor_dicho me_equivoqué no_es_correcto",
        announcing="lo_siguiente",
    ),
    "fr": Wording(
        leaning="ce ceci cela ça c_est cet cette ces ils elle elles donc mais car parce ainsi "
        "alors cependant pourtant par_exemple par_conséquent ensuite ou",
        pointing="ces cela donc",
        neutral="et donc alors mais bon euh",
        standing="aujourd cette_semaine",
        dangling="le la les un une des du de et à pour dans que au",
        continuing="ou",
        opening="le la les un une nous je on vous il dans si quand maintenant et",
        correcting="c_est_faux je_voulais_dire rectification",
        announcing="comme_suit voici_pourquoi voici_comment",
    ),
    "it": Wording(
        leaning="questo questa questi queste quello ciò lui lei loro quindi perciò dunque ma però "
        "perché infatti inoltre cioè per_esempio ad_esempio poi",
        neutral="e allora quindi ma beh",
        standing="oggi",
        dangling="il lo la gli le un una di del della e con per che nel",
        opening="il la le gli un una noi se quando ora oggi e",
    ),
    "nl": Wording(
        leaning="dit dat deze die hij zij ze dus maar want omdat daarom daardoor echter "
        "bijvoorbeeld dan",
        neutral="en dus maar nou ja",
        standing="vandaag",
        dangling="de het een van en of omdat",
        opening="de het een we wij ik in als wat hoe nu er en",
    ),
    "pt": Wording(
        leaning="isso isto esse essa este esta esses essas ele ela eles elas então portanto mas "
        "porque porém assim por_isso por_exemplo ou além_disso",
        neutral="e então mas bom",
        standing="hoje vamos",
        dangling="o os as um uma de do da dos e com para em que no na",
        opening="o a os as um uma nós eu se quando agora hoje e não",
    ),
    "ru": Wording(
        leaning="это этот эта эти он она оно они поэтому потому но однако значит таким_образом "
        "то_есть например тогда также",
        neutral="и а ну вот но",
        standing="сегодня",
        dangling="и в на с к для что из по а но",
    ),
    "hi": Wording(
        leaning="यह ये वह वे इस इसलिए इससे इसका लेकिन क्योंकि तो",
        neutral="और",
        dangling="का की के और में से को",
    ),
    "ja": Wording(
        leaning="これ それ この その そこ だから ですから "
        "しかし でも つまり なので したがって 例えば"
    ),
    "ko": Wording(
        leaning="이것은 그것은 이는 그래서 그러나 하지만 따라서 그러므로 왜냐하면 즉 그런데"
    ),
    "zh": Wording(
        leaning="这 這 那 它 他 她 所以 因此 但是 可是 不过 然而 因为 因為 也就是 例如 比如"
    ),
}
_UNKNOWN = Wording(leaning="")
_OTHER_ARTICLES = "das die den ein einem eines über unos unas sobre l d sur uno i sul over umas"
GRAMMAR_WORDS = frozenset(
    " ".join([_OTHER_ARTICLES, *(wording.dangling for wording in _WORDINGS.values())]).split()
)
"""The articles and the commonest prepositions of all these languages."""
_LEAST_KNOWN_SHARE = 0.1
"""Of the words of a text in one of these languages, about a quarter are listed here."""
_LEAST_USED_SHARE = 0.6
"""Of a language's articles and prepositions. Its neighbours have some, as Catalan has Spanish's."""


def wording_of(texts: Iterable[str]) -> Wording:
    code = _likeliest_language(texts)
    return _WORDINGS[code] if code else _UNKNOWN


def written_language(texts: Sequence[str]) -> str | None:
    """For subtitles, which Whisper has not heard. None unless it is clearly a listed language."""
    code = _likeliest_language(texts)
    if code is None:
        return None
    small_words = _WORDINGS[code].dangling.split()
    used = {word for text in texts for word in text.lower().split()}.intersection(small_words)
    return code if len(used) >= _LEAST_USED_SHARE * len(small_words) else None


def _likeliest_language(texts: Iterable[str]) -> str | None:
    """The code of the listed language whose small words are commonest in the texts."""
    sample = " ".join(islice(texts, _MOST_SAMPLED_TEXTS))
    scripts = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "zh": "[\u3400-\u9fff]"}
    for code, script in scripts.items():
        if len(re.findall(script, sample)) > _LEAST_KNOWN_SHARE * len(sample):
            return code
    counts = Counter(_words(sample))

    def known(code: str) -> int:
        wording = _WORDINGS[code]
        listed = f"{wording.leaning} {wording.neutral} {wording.dangling} {wording.opening}"
        return sum(counts[word] for word in set(listed.split()))

    best = max(_WORDINGS, key=known)
    return best if known(best) > _LEAST_KNOWN_SHARE * counts.total() else None
