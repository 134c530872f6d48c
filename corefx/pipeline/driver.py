"""Taking a batch of inputs through the stages, each of which is one native call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from corefx._core.discourse.deixis import restore_pronouns, set_aside_pronouns
from corefx._core.discourse.layout import add_label_mentions, find_layout
from corefx._core.document.annotation import Annotation, annotation_of
from corefx._core.document.batch import Batch
from corefx._core.entities.spotting import repair_names
from corefx.base.errors import InputError, UsageError
from corefx.discourse.quotations import new_attribution
from corefx.document.batch import Source, borrowed_batch, document_at, without_parts
from corefx.document.document import Document
from corefx.document.mentions import Span
from corefx.document.raw import MAX_TOKENS, RawText
from corefx.entities.listed import EntityList, Listed
from corefx.entities.table import entity_words
from corefx.resolvers.base import Resolver
from corefx.text.frontend import FrontEnd
from corefx.text.inputs import Input, Speakers, as_document, is_plain_text, too_many_tokens
from corefx.text.language import ENGLISH, other_language
from corefx.text.tokenizer import ENGLISH_RULES, TokenRules, tokenize_batch

Outcome: TypeAlias = tuple[Annotation, Source, dict[int, Listed]] | InputError


class Job(NamedTuple):
    """What is the same for all the inputs of one call."""

    resolver: Resolver
    front_end: FrontEnd | None
    borrow: Callable[[], FrontEnd]
    """Gives the front end for inputs that need one, if the model has none."""
    mentions: str | Iterable[Span] = "detect"
    speakers: Speakers | None = None
    entities: EntityList | None = None

    @property
    def token_rules(self) -> TokenRules:
        return self.front_end.token_rules if self.front_end else ENGLISH_RULES


def resolve_batch(job: Job, inputs: Sequence[Input]) -> list[Outcome]:
    """An outcome for each input, which depends on no other."""
    errors: dict[int, InputError] = {}
    with borrowed_batch() as batch:
        sources, needs_front_end = _add_all(batch, job, inputs, errors)
        tokenize_batch(batch, job.token_rules)
        if batch.n_tokens > MAX_TOKENS:
            _refuse_long(batch, sources, errors)
        front_end = job.front_end or (job.borrow() if needs_front_end else None)
        if front_end:
            # A resolver without a front end may be of any language.
            doubtful = front_end.doubtful_documents(batch, only_unparsed=not job.front_end)
            _refuse_foreign(batch, doubtful, front_end.language, sources, errors)
        if front_end and needs_front_end:
            find_layout(batch, finds_speakers=job.speakers is None)
            front_end.run(batch, job.resolver._effort)
        _mend_mentions(batch, job, front_end if needs_front_end else None)
        detects = isinstance(job.mentions, str) and job.mentions == "detect"
        resolver = job.resolver._reading(batch, sources, front_end if detects else None)
        if detects and resolver is not job.resolver:
            _mend_mentions(batch, job, front_end)
        attribution = new_attribution(job.resolver._type_names)
        if front_end and front_end.language == ENGLISH and job.resolver._defers_quoted_pronouns:
            set_aside_pronouns(batch, attribution)
        batch.find_heads()
        errors |= resolver._resolve(batch, sources)
        if job.entities:
            # Speakers are chosen among clusters that already keep the user's entities apart.
            job.entities._enforce(batch)
        quotations = restore_pronouns(batch, attribution)
        listed = job.entities._enforce(batch) if job.entities else [{}] * len(sources)
        return [
            errors.get(index)
            or (annotation_of(batch, index, quotations.get(index)), source, listed[index])
            for index, source in enumerate(sources)
        ]


def _mend_mentions(batch: Batch, job: Job, front_end: FrontEnd | None) -> None:
    """Add the labels and the names that a detector misses."""
    if front_end:
        add_label_mentions(batch)
        if front_end.language == ENGLISH:
            repair_names(batch, entity_words())
    if job.entities:
        job.entities._find_names(batch)


def _add_all(
    batch: Batch, job: Job, inputs: Sequence[Input], errors: dict[int, InputError]
) -> tuple[list[Source], bool]:
    """Each input's source, and whether any needs the front end. A bad one is left empty."""
    spans = None if isinstance(job.mentions, str) else job.mentions
    detects = needs_front_end = spans is None and job.mentions == "detect"
    takes_text = detects and job.speakers is None
    sources: list[Source] = []
    for item in inputs:
        if takes_text and isinstance(item, str | RawText) and is_plain_text(item):
            batch.add_text(item if isinstance(item, str) else item.text)
            sources.append(item)
            continue
        if not detects and spans is None and isinstance(item, str | list | tuple):
            raise UsageError('only a Document has "given" mentions: for text or tokens, pass spans')
        try:
            document = as_document(item, job.speakers, spans, job.token_rules)
        except InputError as error:
            errors[len(sources)], document = error, Document.from_sentences([])
        wants_syntax = detects or not document.has_syntax
        batch.add(document, wants_syntax=wants_syntax, wants_mentions=detects)
        sources.append(without_parts(document) if detects else document)
        needs_front_end |= wants_syntax
    return sources, needs_front_end


def _refuse_long(batch: Batch, sources: list[Source], errors: dict[int, InputError]) -> None:
    for index in range(len(sources)):
        if batch.tokens_in(index) > MAX_TOKENS:
            errors[index] = _refuse(batch, index, sources, too_many_tokens(batch.tokens_in(index)))


def _refuse_foreign(
    batch: Batch,
    doubtful: list[int],
    language: str,
    sources: list[Source],
    errors: dict[int, InputError],
) -> None:
    if doubtful:
        batch.find_heads()
    for index in doubtful:
        if found := other_language(document_at(batch, index, sources[index]), language):
            cause = (
                f"it is in another language (it looks like {found!r}) than the model, which is "
                f"for {language!r}: `corefx train` makes a model from a corpus of yours"
            )
            errors[index] = _refuse(batch, index, sources, cause)


def _refuse(batch: Batch, index: int, sources: list[Source], cause: str) -> InputError:
    """Empty a document's place in the batch, and say where it came from."""
    source, sources[index] = sources[index], ""
    batch.drop(index)
    if isinstance(source, Document):
        return source.error(cause)
    meta = source.meta if isinstance(source, RawText) else {}
    return InputError(cause, meta.get("path"), meta.get("line"))
