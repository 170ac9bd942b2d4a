"""Whose figure it is, within one sentence."""

import re
from typing import NamedTuple

from ..lexicon import Term
from ..products.cast import Cast, Member, Mention, noun_key
from .passage import Passage, within
from .phrases import Phrase

REACH = 500
NEARBY_FIGURES = 20
UNNAMED_RIVAL = "a rival's or an earlier figure, whose product is not named"

_AGE = r"new|older|earlier|previous|prior|generation"
_MAKER = r"(?:[A-Z][\w’']* ){0,3}"
_ARTICLE = r"(?:(?:the|an?|each|one|every|its|our) )?"
_ADJECTIVES = rf"(?:(?:{_AGE}|single|whole|full|entire|competing|rival|[a-z]+-[a-z]+) ){{0,3}}"
_OWNED_BY = re.compile(rf"(?:\b(?:on|for|in|of|from|per|across|with) |\(){_ARTICLE}{_ADJECTIVES}{_MAKER}$")
_AFTER_PREPOSITION = re.compile(
    rf"(?P<noun>\w+)? ?\b(?:on|for|in|of|from|to|by|with|into|over) {_ARTICLE}{_ADJECTIVES}{_MAKER}$"
)
_OBJECT_OF = re.compile(rf"(?:(?:of|on|in|for) )?{_ARTICLE}{_ADJECTIVES}{_MAKER}")
_LISTED = re.compile(rf"(?: GPUs?| accelerators?)?(?:, |,? and |,? or | ?/ ?){_ARTICLE}{_MAKER}")
_DEFINITE = re.compile(r"(?i)\b(?:the|this|an?|one) (?:(?:whole|full|entire|new|single) )?$")
_CLAUSE_BREAK = re.compile(r"; |, (?:and|but|so) |\b(?:while|whereas) ")
_RATIO_OF = re.compile(r"(?:[0-9][x×X]|times|twice|double|half|[Cc]ompar\w+ [^;]{0,90} to) the $")
_FRONTED = re.compile(r"(?i)with|at|featuring|offering|thanks|packing|delivering|equipped|built|powered")
_ATTACHED = re.compile(r"\s?(?:[(:]|['’]s|at)?\s?$|(?: [A-Za-z]+){0,2},? (?:which|that) ")
_NO_SUBJECT = re.compile(
    r"(?i)(?:\b(?:is|as|of|in|on|to|into|inside|within|leaves)|\w,) (?:the|this|an?|one) (?:\w+ )?$"
)
OPENING = 16
"""A sentence's subject begins within this many characters."""
_MAKE_UP = re.compile(rf" (?:together )?(?:make up|make|form|fill|power) {_ARTICLE}{_MAKER}")
_RESUMED = re.compile(r"(?: [A-Z]\w*){0,3},? and (?:offer|provide|deliver|ha|feature)")


class Owner(NamedTuple):
    members: tuple[Member, ...] = ()
    refusal: str | None = None
    is_described: bool = False
    """It is called "the rack" or "a node" rather than named."""


class Sentence:
    def __init__(
        self,
        passage: Passage,
        span: tuple[int, int],
        phrases: list[Phrase],
        cast: Cast,
        topic: Member | None,
        home: tuple[Member, ...],
    ) -> None:
        """`topic` is the subject of the sentence before; `home` holds those of the headings."""
        self.passage, self.text, self.phrases, self.cast = passage, passage.text, phrases, cast
        self.start, self.end = span
        self.topic, self.home = topic, home

    def subject(self) -> Member | None:
        """What the sentence is about, for the "it" of the next one."""
        mentions = self._candidates(self.start, min(self.end, self.start + REACH), None)
        ours = [mention for mention in mentions if mention.member.kind != "other"]
        acting = [mention for mention in ours if not self._is_passing(mention)]
        opens_with_it = any(
            term.is_cue("pronoun") for term in within(self.passage.terms, self.start, self.start + 1)
        )
        if opens_with_it or (not acting and self.home and not any(m.start - self.start < 40 for m in ours)):
            return None
        return next(
            (
                m.member
                for m in acting or ours
                if m.member.established or " " in m.member.name or m.start - self.start < 40
            ),
            None,
        )

    def owner(self, index: int) -> Owner:
        found = self.phrases[index].found
        if found.each is not None and found.named and found.named.kind != "system":
            return Owner((found.named,))
        if (
            owner := self._respective(index)
            or self._named_after(index)
            or self._rival(index)
            or self._shared_ending(index)
        ):
            return owner
        start = max(self.start, found.number.start - REACH)
        mentions = self._candidates(start, found.number.start, index)
        named = self._nearest(mentions, found.number.start)
        if (
            len(named.members) == 1
            and named.members[0].is_design
            and self.topic
            and self.topic.kind == "chip"
        ):
            is_its_chip = self.cast.finder.noun_after(self.text, mentions[-1].end)[0] == "chip_noun"
            named = Owner((self.topic,)) if is_its_chip else named  # "Kite is out. The LARK 5 GPU has…"
        since = mentions[-1].end if named.members else start
        if member := self._described(since, found.number.start, named.members[-1] if named.members else None):
            return Owner((member,), is_described=member.kind == "system")
        return named if named.members or named.refusal else self._unnamed(start, index)

    def _near(self, index: int | None) -> list[Phrase]:
        return (
            self.phrases[:NEARBY_FIGURES]
            if index is None
            else self.phrases[max(0, index - NEARBY_FIGURES) : index]
        )

    def _before(self, offset: int) -> str:
        return self.text[max(self.start, offset - 60) : offset]

    def _candidates(self, start: int, end: int, index: int | None) -> list[Mention]:
        """Mentions that can own a figure: not what is counted, compared with, or another figure's owner."""
        near = self._near(index)
        is_distributed = index is not None and self._says_each(self.phrases[index])
        mentions: list[Mention] = []
        for mention in within(self.passage.mentions, start, end):
            is_counted = any(p.found.number.start <= mention.start < p.found.end for p in near)
            trails = any(p.found.end <= mention.start < p.end for p in near) and _OWNED_BY.search(
                self._before(mention.start)
            )
            if not (
                (is_counted and not is_distributed)
                or (trails and mentions)
                or self._follows(mention, "against")
            ):
                mentions.append(mention)
        return mentions

    def _says_each(self, phrase: Phrase) -> bool:
        """In "8 Kite GPUs, each with 80 GB" the counted product does own the figure."""
        words = self.text[max(self.start, phrase.found.number.start - 120) : phrase.end]
        return bool(re.search(r"\beach\b(?! (?:direction|way))", words))

    def _follows(self, mention: Mention, cue: str) -> bool:
        terms = within(self.passage.terms, max(self.start, mention.start - 60), mention.start)
        cues = [term for term in terms if term.is_cue(cue)]
        return bool(cues) and bool(_OBJECT_OF.fullmatch(self.text, cues[-1].end + 1, mention.start))

    def _is_passing(self, mention: Mention) -> bool:
        """ "Kite, part of the Lark rack, has…". In "the bandwidth of Kite is…" it is Kite's all the same."""
        match = _AFTER_PREPOSITION.search(self._before(mention.start))
        meanings = self.cast.finder.lexicon.meanings(match["noun"] or "") if match else frozenset()
        is_measured = any(kind in ("metric", "weak") or value == "plain" for kind, value in meanings)
        return bool(match and not is_measured) or self._follows(mention, "passing")

    def _named_after(self, index: int) -> Owner | None:
        """ "192 GB on Kite", "a 72-GPU Kite rack", "384 GB for the node"."""
        phrase = self.phrases[index]
        found = phrase.found
        for mention in within(self.passage.mentions, found.end, phrase.end):
            between = self.text[found.end : mention.start]
            is_adjective = len(between.split()) <= 1 and (
                found.part is None or "-" in self.text[found.number.start : found.end]
            )
            is_host = mention.member.kind == "system" and re.search(
                r"\b(?:on|in) an? ", between
            )  # "on a Lark board"
            if mention.member.kind != "other" and not is_host and (is_adjective or _OWNED_BY.search(between)):
                return Owner((mention.member,))
        wholes = within(self.passage.mentions, found.end, found.end + 60)[:1] if found.part else []
        if wholes and _MAKE_UP.fullmatch(self.text, found.end, wholes[0].start):
            return Owner((wholes[0].member,))
        if any(term.is_cue("predecessor") and term.start >= found.end for term in phrase.own.terms):
            return Owner(refusal=UNNAMED_RIVAL)
        return None

    def _shared_ending(self, index: int) -> Owner | None:
        """ "2.9 EFLOPS for Kite, 3.6 or 2.5 EFLOPS for Lark": once owners trail, the next one counts."""
        if not index or self.phrases[index - 1].found.kind != self.phrases[index].found.kind:
            return None
        if not self._named_after(index - 1) or within(
            self.passage.mentions, self.phrases[index - 1].end, self.phrases[index].found.number.start
        ):
            return None
        later = (self._named_after(ahead) for ahead in range(index + 1, min(len(self.phrases), index + 3)))
        return next((owner for owner in later if owner), None)

    def _respective(self, index: int) -> Owner | None:
        phrase = self.phrases[index]
        if "respectively" not in self.text[phrase.found.end : min(self.end, phrase.found.end + 200)]:
            return None
        like = [other for other in self._near(None) if other.found.kind == phrase.found.kind]
        mentions = within(self.passage.mentions, self.start, min(self.end, self.start + 2 * REACH))
        members = list(dict.fromkeys(m.member for m in mentions if m.member.kind in ("chip", "system")))
        if len(members) < 2:
            return None
        if len(like) % len(members) or phrase not in like:
            return Owner(refusal="several products could be meant")
        return Owner((members[like.index(phrase) % len(members)],))

    def _rival(self, index: int) -> Owner | None:
        """After "against", "up from" or "4x the", a figure is another product's."""
        figure = self.phrases[index].found.number.start
        since = max(self.phrases[index - 1].found.end if index else self.start, figure - 70)
        cues = [
            t
            for t in within(self.passage.terms, since, figure)
            if t.is_cue("against", "predecessor") and self._is_contrast(t, figure)
        ]
        if not cues and not _RATIO_OF.search(self.text[max(self.start, figure - 110) : figure]):
            return self._rival(index - 1) if self._continues(index) else None
        mentions = within(self.passage.mentions, cues[-1].end if cues else figure, figure)
        mentions = mentions or within(self.passage.mentions, figure, min(self.end, figure + 120))[:1]
        if mentions and mentions[-1].member.kind != "other":
            is_before = mentions[-1].start < figure
            if is_before or (
                _OWNED_BY.search(self._before(mentions[-1].start))
                and not re.search(r"[,;] ", self.text[figure : mentions[-1].start])
            ):
                return Owner((mentions[-1].member,))
        return Owner(refusal=UNNAMED_RIVAL)

    def _is_contrast(self, cue: Term, figure: int) -> bool:
        between = self.text[cue.end : figure]
        if self.text[cue.start : cue.end].lower() in ("after", "like", "compatible with"):
            return False
        return not re.search(r"[,;:] |\b(?:and|with|at)\b", between) or bool(
            re.fullmatch(rf" {_OBJECT_OF.pattern}(?:at|with) ", between)
        )

    def _nearest(self, mentions: list[Mention], figure: int) -> Owner:
        ours = [mention for mention in mentions if mention.member.kind != "other"]
        if not ours:
            is_subject = bool(mentions) and mentions[0].start - self.start < 16
            return Owner(refusal="belongs to a part that is no subject" if is_subject else None)
        is_resumed = _RESUMED.match(self.text, ours[-1].end)  # "It is built on Kite GPUs and offers…"
        if all((m.member.kind == "family" or is_resumed) and self._follows(m, "passing") for m in ours):
            return Owner()  # "Built on the Lark architecture, the card…"
        breaks = [match.end() for match in _CLAUSE_BREAK.finditer(self.text, ours[0].start, figure)]
        clause = [mention for mention in ours if breaks and mention.start >= breaks[-1]] or ours
        acting = [mention for mention in clause if not self._is_passing(mention)] or clause
        last = max(
            reversed(acting),
            key=lambda mention: (mention.member.established, mention.member.kind != "family"),
        )
        if _ATTACHED.match(self.text[clause[-1].end : figure]):
            last = clause[-1]
        position = first = ours.index(last)
        while first and self._are_listed(ours[first - 1], ours[first]):
            first -= 1
        return Owner(tuple(dict.fromkeys(mention.member for mention in ours[first : position + 1])))

    def _are_listed(self, left: Mention, right: Mention) -> bool:
        """ "Kite and Lark have…", but not "On Kite, Lark has…" or "…80 GB on Kite, and Lark has…"."""
        if (
            left.member is right.member
            or left.member.kind != right.member.kind
            or not _LISTED.fullmatch(self.text, left.end, right.start)
        ):
            return False
        return not (self.text[left.end] == "," and _OWNED_BY.search(self._before(left.start).lower()))

    def _described(self, start: int, end: int, named: Member | None) -> Member | None:
        """ "The rack", "a node", "the chip", where it is not the name's own apposition."""
        base = named or self._assumed()
        for term in reversed(within(self.passage.terms, start, end)):
            before = self._before(term.start)
            has = any(verb.is_cue("has") for verb in within(self.passage.terms, term.end, term.end + 2))
            is_apposition = _NO_SUBJECT.search(before) and not ("," in before[-12:] and (has or not named))
            if not base or is_apposition or not _DEFINITE.search(before) or not self._acts(term, end):
                continue
            known = (base, *self.home)
            if term.is_cue("chip_noun"):
                # A card of several chips is still "the card".
                is_card = (
                    base.kind == "system"
                    and not base.nouns
                    and self.text[term.start : term.end] in ("card", "board")
                )
                return base if is_card else next((m for m in known if m.kind != "system"), base.built_of)
            if term.is_cue("system_noun"):
                system = next((member for member in known if member.kind == "system"), None)
                if not (system or base.certain or base.variant_of) and term.start - self.start < OPENING:
                    return base  # What is not known to be a chip is the system that the text speaks of.
                return self.cast.holder_of(system or base, noun_key(self.text[term.start : term.end]))
        return None

    def _acts(self, noun: Term, figure: int) -> bool:
        """The noun opens the sentence, has something, or stands right before the figure."""
        if self.text[noun.end : noun.end + 1] == "-":
            return False
        has = any(term.is_cue("has") for term in within(self.passage.terms, noun.end, noun.end + 8))
        return has or noun.start - self.start < OPENING or figure - noun.end < 3

    def _unnamed(self, start: int, index: int) -> Owner:
        found = self.phrases[index].found
        if member := self._makers_product(start, self.phrases[index]):
            return Owner((member,))
        if self.text.startswith(("Together", "Combined", "Collectively", "In total", "In all"), self.start):
            # The sum of the chips that the sentence before spoke of.
            systems = [member for member in (self.topic, *self.home) if member and member.kind == "system"]
            return Owner(tuple(systems[:1]), None if systems else "a total, and no system is named")
        if (
            re.match(r"(?:That|They|Those) ", self.text[self.start : self.start + 6])
            and len(self.cast.present("chip")) > 1
        ):
            return Owner(refusal="several products could be meant")
        opening = within(self.passage.terms, self.start, min(found.number.start, self.start + 60))
        if (base := self._assumed()) and opening:
            each = opening[0].values("per") if opening[0].start == self.start else []
            if each and each != ["accelerator"] and self.home and self.home[0].built_of is base:
                return Owner(self.home[:1])
            is_this = (
                opening[0].start == self.start
                and opening[0].is_cue("demonstrative")
                and any(t.is_cue("chip_noun", "system_noun") for t in opening[:5])
            )
            if each or is_this or any(term.is_cue("pronoun") for term in opening):
                return Owner((base,))
        # "With 80 GB of memory, Kite…"
        later = self._candidates(found.end, min(self.end, found.end + REACH), None)
        if later and later[0].member.kind != "other" and _FRONTED.match(self.text, self.start):
            acting = [m for m in later if not self._is_passing(m) and m.member.kind != "other"]
            return Owner(((acting or later)[0].member,))
        return Owner()

    def _makers_product(self, start: int, phrase: Phrase) -> Member | None:
        """In a comparison of two makers, "Acme lists 130 TFLOPS" means Acme's chip."""
        terms = within(self.passage.terms, start, phrase.found.number.start)
        makers = [
            v
            for t in terms
            if not self.text[t.end : t.end + 2].strip()[:1].isupper()
            for v in t.values("vendor")
        ]
        chips = self.cast.present("chip")
        if not makers or len({chip.vendor for chip in chips[:3] if chip.vendor}) < 2:
            return None
        is_large = (phrase.found.number.unit or "").startswith(("E", "PB"))
        own = [
            member
            for member in (self.cast.present("system") if is_large else chips)
            if member.vendor == makers[-1]
        ]
        return own[0] if own and (len(own) == 1 or own[0].seen >= 3 * own[1].seen) else None

    def _continues(self, index: int) -> bool:
        """The second figure of "against 80 GB at 3 TB/s" is the rival's too."""
        if not 0 < index < NEARBY_FIGURES or self.phrases[index].joint not in ("and", "at"):
            return False
        earlier, figure = self.phrases[index - 1].found.end, self.phrases[index].found.number.start
        return not re.search(r"[,;)]", self.text[earlier:figure]) and not within(
            self.passage.mentions, earlier, figure
        )

    def _assumed(self) -> Member | None:
        return self.topic or (self.home[0] if len(self.home) == 1 else None)
