"""Making, changing and deleting one's own projects."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.models import User, random_ref
from accounts.records.batch import Record
from portal.projects.browsing import found_or_404
from portal.projects.cards import Card, neighbour_cards
from portal.projects.forms import DraftForm, ProjectForm
from portal.visitors import is_partial
from projects.models import Project, ProjectQuerySet, StoredCircuit
from projects.records import delete_projects, project_summary, save_projects
from recommender.serving.projects import similar_to_draft

NEIGHBOURS = 5
MOST_OWNED = 500


def _own(request: HttpRequest) -> ProjectQuerySet:
    return Project.objects.filter(owner=request.user.pk)


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def edit(request: HttpRequest, ref: str | None = None) -> HttpResponse:
    """The form. Only its Save button stores anything; any other post asks for the draft's neighbours."""
    project = found_or_404(_own(request), ref) if ref else None
    if request.method != "POST":
        form = ProjectForm(initial=project_summary(project) if project else None)
        return _form_page(request, project, form, dict(form.initial))
    if is_partial(request):
        draft = DraftForm(request.POST, request.FILES)
        context = {"problems": draft.errors, "cards": _neighbours(draft.record, project)}
        return render(request, "portal/projects/_draft.html", context)
    form = ProjectForm(request.POST, request.FILES)
    is_preview = "preview" in request.POST
    form.fields["access"].required = not is_preview
    if form.is_valid() and not is_preview and (saved := _save(request, form, project)):
        messages.success(request, _("Your project is saved."))
        return redirect("project", saved)
    return _form_page(request, project, form, form.record)


def _form_page(request: HttpRequest, project: Project | None, form: ProjectForm, draft: Record) -> HttpResponse:
    form.fields["access"].required = True
    has_circuit = bool(form.attached or (project and StoredCircuit.objects.filter(project=project).exists()))
    context = {"project": project, "form": form, "has_circuit": has_circuit, "cards": _neighbours(draft, project)}
    return render(request, "portal/projects/edit.html", context)


def _neighbours(draft: Record, project: Project | None) -> list[Card]:
    if not draft:
        return []
    similar = similar_to_draft(draft, limit=NEIGHBOURS, editing=project.ref if project else None)
    return neighbour_cards(similar, fillers=False)


@transaction.atomic
def _save(request: HttpRequest, form: ProjectForm, project: Project | None) -> str | None:
    """The saved project's id, or None with the cause on the form."""
    record = form.record | {"access": form.cleaned_data["access"]}
    if project:
        record |= {"id": project.ref, "owner_id": project.owner_id}
    elif not any(form.record.values()):
        form.add_error(None, _("Give the project a name, a description or a circuit."))
    elif _own(request).count() >= MOST_OWNED:
        form.add_error(None, _("You have %(most)d projects, which is the limit.") % {"most": MOST_OWNED})
    else:
        user = cast(User, request.user)
        record |= {"id": random_ref(), "author": user.ref, "owner_id": user.pk}
    if form.errors:
        return None
    save_projects([record])
    return str(record["id"])


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, ref: str) -> HttpResponse:
    project = found_or_404(_own(request), ref)
    if request.method != "POST":
        return render(request, "portal/projects/delete.html", {"project": project})
    delete_projects(Project.objects.filter(pk=project.pk))
    messages.success(request, _("“%(name)s” is deleted.") % {"name": project})
    return redirect("projects")
