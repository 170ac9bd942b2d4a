"""A passage's figures, each with its context."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..context import Context, Layer, Lead, Role, Scope
from ..figures.passages import Figure
from ..lexicon import Lexicon
from ..products.texts import Named
from ..topics import Notes, Setting
from .discourse import paragraph_leads, setting_leads
from .leads import sentence_leads
from .phrase import REACH, Phrase
from .phrases import phrases_of
from .scopes import noun_scope, scope_in_sentence, subjects_in
from .signs import form_signs, names_a_link, topic_signs
from .splitting import sentences

_OWN_LABEL = re.compile(r"(?P<label>[^:.]{2,48}?)(?::| [—–-]) ")
_EACH_HAS = re.compile(
    r" ?Each(?: one| of (?:them|these))? (?:has|contains|includes|consists of|is \w+ with):"
)
_NODES_EACH = re.compile(
    r"(?<=[0-9] )(?P<nodes>(?:[\w§-]+ ){0,3}(?:nodes|servers))(?: \([^()]*\))?"
    r",? (?:each\b[\w ]{0,40}|with|having):?\Z"
)


@dataclass(frozen=True, slots=True)
class Outer:
    """What holds for every figure of a passage."""

    layers: tuple[Layer, ...] = ()
    leads: tuple[Lead, ...] = ()
    signs: frozenset[str] = frozenset()
    scope: Scope | None = None


def outer_of(setting: Setting, title: Sequence[Lead], lexicon: Lexicon) -> Outer:
    intros = [each.plain[sentences(each.text)[-1][0] :][-2 * REACH :] for each in setting.lead_ins]
    layers = [
        Layer.of("section", each.plain, lexicon) for each in setting.parents[:1] if len(each.text) < REACH
    ]
    layers += [Layer.of("intro", text, lexicon) for text in intros]
    layers += [Layer.of("heading", each.plain, lexicon) for each in setting.headings]
    signs = {f"section: {topic}" for topic in setting.topics}
    signs |= {f"lead-in: {topic}" for text in intros[:1] for topic in lexicon.topics(text)}
    signs |= {"among a host's figures"} if setting.has_host else set()
    scope = _outer_scope(setting, intros, lexicon)
    return Outer(tuple(layers), (*setting_leads(setting, lexicon), *title), frozenset(signs), scope)


def _outer_scope(setting: Setting, intros: Sequence[str], lexicon: Lexicon) -> Scope | None:
    """From "Each node has:", or from "16 GPU nodes" above a list or in a heading."""
    stated = [scope for text in intros for _, scope in reversed(list(subjects_in(text, lexicon, "subject")))]
    if stated and setting.lead_ins[0].text.endswith(":"):
        return stated[0]
    if each := next(filter(None, map(_NODES_EACH.search, intros[:1])), None):
        return noun_scope(each["nodes"], lexicon, "subject")
    if any(map(_EACH_HAS.fullmatch, intros[:1])) and setting.headings:
        return noun_scope(setting.headings[0].plain, lexicon, "subject")
    lines = [
        *(text for text in intros[:1] if len(text) < REACH / 2),
        *(each.plain for each in setting.headings[:1]),
    ]
    return next(filter(None, (noun_scope(line, lexicon, "around") for line in lines)), None)


def contexts_in(named: Named, outer: Outer, notes: Notes, lexicon: Lexicon) -> Iterator[Context]:
    spans = sentences(named.text, lines=named.passage.cell is None)
    for index, span in enumerate(spans):
        if phrases := phrases_of(named, span, lexicon):
            earlier = spans[max(0, index - 1) : index]
            subjects = (
                each
                for one in earlier
                for _, each in subjects_in(named.plain[slice(*one)], lexicon, "around")
            )
            scope = next((each for each in subjects if each.level != "part"), outer.scope)
            leads = (*paragraph_leads(named, spans[:index], span, lexicon), *outer.leads)
            sentence = _Sentence(named, span, phrases, notes, lexicon)
            yield from (
                sentence.context(at, Outer(outer.layers, leads, outer.signs, scope))
                for at in range(len(phrases))
            )


@dataclass(frozen=True, slots=True)
class _Sentence:
    named: Named
    span: tuple[int, int]
    phrases: Sequence[Phrase]
    notes: Notes
    lexicon: Lexicon

    def context(self, index: int, outer: Outer) -> Context:
        named, lexicon, phrase = self.named, self.lexicon, self.phrases[index]
        earlier = self.phrases[max(0, index - 8) : index]
        near = [*earlier[-2:], *self.phrases[index + 1 : index + 3]]
        start = max(self.span[0], phrase.number.start - 3 * REACH)
        signs = {*topic_signs(named, phrase, start, lexicon), *form_signs(named, self.span, phrase, near)}
        if (phrase.number.unit or "").endswith("B/s") and not names_a_link(named, phrase, lexicon):
            signs.add("its passage names no link")
        return Context(
            figure=Figure(named.passage, phrase.number, self.span),
            layers=(*self._layers(index), *outer.layers),
            leads=(*sentence_leads(named, self.span, phrase, lexicon), *outer.leads),
            signs=outer.signs | signs,
            scope=scope_in_sentence(named.plain, phrase, earlier, start, outer.scope, lexicon),
            count=phrase.count,
            metric=phrase.metric,
            position=phrase.position,
        )

    def _own(self, phrase: Phrase) -> tuple[str, str]:
        text, inner = self.named.plain, phrase.number.inner
        return (text[slice(*inner)] if inner else "") + text[slice(*phrase.after)], text[
            slice(*phrase.before)
        ]

    def _layers(self, index: int) -> Iterator[Layer]:
        text, phrase = self.named.plain, self.phrases[index]
        after, before = self._own(phrase)
        is_last = phrase.position[0] + 1 == phrase.position[1]
        marked = self.notes.on(
            self.named, phrase.number.start + 1, phrase.after[1] + 1 if is_last else phrase.number.end
        )
        marked += self.notes.on(self.named, phrase.before[0] + 1, phrase.before[1])
        found: list[tuple[Role, str]] = [
            ("after", after),
            ("before", before),
            *(("note", each.plain) for each in marked),
        ]
        if (
            label := _OWN_LABEL.match(text, self.span[0], phrase.number.start)
        ) and not self.named.passage.cell:
            found.append(("label", label["label"]))
        found += [("lead", text[phrase.lead[0] : phrase.before[0]]), ("shared", text[slice(*phrase.shared)])]
        found += [("beside", " ".join(reversed(self._own(each)))) for each in self._beside(index)]
        return (Layer.of(role, words, self.lexicon) for role, words in found if words.strip())

    def _beside(self, index: int) -> list[Phrase]:
        """The figures before it, and the next one unless a new clause starts between them."""
        end = self.phrases[index].end
        following = [
            each
            for each in self.phrases[index + 1 : index + 2]
            if "," not in self.named.plain[end : each.number.start]
        ]
        return [*reversed(self.phrases[max(0, index - 2) : index]), *following]
