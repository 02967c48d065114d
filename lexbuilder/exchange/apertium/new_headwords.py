"""Give a pair's analyser the forms of a headword that it lacks."""

from lexbuilder.exchange.apertium.inflector import Inflector, has_genders, spelled
from lexbuilder.formats.apertium.additions import Inflected
from lexbuilder.formats.apertium.forms import NAME, Tags
from lexbuilder.formats.apertium.pair import Pair


class NewHeadwords:
    def __init__(self, pair: Pair, language: str) -> None:
        self._inflector = Inflector(pair.analyser.inverted, language)
        self._has_genders = has_genders(language)

    def forms(self, text: str, part: str) -> Inflected | None:
        """None where they are beyond guessing, as for a verb of several words."""
        if part == "n" and " " in text and (head := self._inflector.head(text)):
            tags: Tags = (part, head.gender) if head.gender else (part,)
            if "pl" in head.tags:
                return spelled(text, {(*tags, "pl"): text})
            plural = self._inflector.plural(text, head.gender)
            more = {(*tags, "pl"): plural} if plural and plural != text else {}
            return spelled(text, {(*tags, "sg"): text, **more})
        if part == "adv":
            return spelled(text, {(part,): text})
        if part == "np":
            return spelled(text, {(*NAME, "sg"): text})
        if guessed := self._inflector.guess(text, text, (part,)):
            return guessed
        if self._has_genders or part == "vblex":
            return None
        return spelled(text, {(part, "sg") if part == "n" else (part,): text})
