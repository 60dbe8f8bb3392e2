"""The phrases that search takes for one another."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from core import revisions
from core.admin.base import ModelAdmin
from core.admin.fields import LinesField
from core.records import fields
from core.records.forms import checked_value
from recommender.builds.models import SynonymGroup
from recommender.engine.search.index import Phrase
from recommender.engine.search.synonyms import MAX_SYNONYMS, MAX_WORDS, phrase_of
from text.normalise import fold_accents
from text.search_words import STOP_WORDS


class SynonymForm(forms.ModelForm[SynonymGroup]):
    phrases = LinesField(
        rows=6,
        label=_("Phrases, one on each line"),
        help_text=_("A search for any of them also finds the others. Case, accents and plurals do not matter."),
    )

    class Meta:
        model = SynonymGroup
        fields = ("phrases",)

    def clean_phrases(self) -> list[str]:
        texts: dict[Phrase, str] = {}
        for line in self.cleaned_data["phrases"]:
            for part in filter(str.strip, line.split(",")):
                text = checked_value(fields.line(fields.MAX_NAME), part)
                texts.setdefault(_searchable(text), text)
        if len(texts) < 2:
            raise forms.ValidationError(_("Give at least two phrases that search would otherwise tell apart."))
        self._check_count(texts)
        return list(texts.values())

    def _check_count(self, texts: dict[Phrase, str]) -> None:
        """A phrase has the synonyms of every group that holds it."""
        stored = SynonymGroup.objects.exclude(pk=self.instance.pk)
        groups = [set(texts), *(set(map(phrase_of, group.phrases)) for group in stored)]
        for phrase, text in texts.items():
            count = len(set[Phrase]().union(*(group for group in groups if phrase in group))) - 1
            if count > MAX_SYNONYMS:
                message = _("“%(text)s” would have %(count)d synonyms in all its groups, and may have %(most)d.")
                raise forms.ValidationError(message, params={"text": text, "count": count, "most": MAX_SYNONYMS})


def _searchable(text: str) -> Phrase:
    phrase = phrase_of(text)
    if STOP_WORDS.issuperset(phrase):
        raise forms.ValidationError(_("“%(text)s” has no word that search looks for."), params={"text": text})
    if len(phrase) > MAX_WORDS:
        message = _("“%(text)s” is too long. A phrase may have %(words)d words, or %(letters)d unspaced characters.")
        raise forms.ValidationError(message, params={"text": text, "words": MAX_WORDS, "letters": MAX_WORDS + 1})
    return phrase


@admin.register(SynonymGroup)
class SynonymAdmin(ModelAdmin):
    form = SynonymForm
    search_fields = ("phrases",)
    ordering = ("-pk",)

    def search_condition(self, term: str) -> Q:
        """SQLite stores JSON with its letters escaped, so the database cannot look for them."""
        key = fold_accents(term)
        return Q(pk__in=[group.pk for group in SynonymGroup.objects.all() if key in fold_accents(str(group))])

    def save_model(self, request: HttpRequest, obj: SynonymGroup, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        revisions.advance(revisions.SYNONYMS)

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[SynonymGroup]) -> None:
        queryset.delete()
        revisions.advance(revisions.SYNONYMS)
