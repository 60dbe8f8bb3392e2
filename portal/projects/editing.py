"""Making, changing and deleting one's own projects."""

from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.views import redirect_to_login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.cache import add_never_cache_headers
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.models import User
from core.drafts import keeps_draft, take_draft
from core.idempotency import digest, idempotency_key, idempotent
from core.records.batch import Record
from portal.projects.browsing import project_or_404
from portal.projects.cards import Card, similar_cards
from portal.projects.forms import DraftForm, ProjectForm
from portal.visitors import is_partial
from projects.models import Project, StoredCircuit
from projects.records import delete_projects, project_summary, save_projects
from recommender.serving.projects import similar_to_draft

SIMILAR_COUNT = 5
MAX_OWNED = 500
REF_LENGTH = 20


@require_http_methods(["GET", "HEAD", "POST"])
@keeps_draft
def edit(request: HttpRequest, ref: str | None = None) -> HttpResponse:
    """The form. Only its Save button stores anything; any other post asks for the draft's neighbours."""
    if not request.user.is_authenticated:
        # Someone who is still typing is left to it. Their text is kept when they save.
        return HttpResponse(status=204) if is_partial(request) else redirect_to_login(request.get_full_path())
    project = project_or_404(Project.objects.owned_by(request.user), ref) if ref else None
    stored = project_summary(project) if project else {}
    if request.method != "POST":
        if not project and (earlier := _saved_earlier(request)):
            return redirect("project-edit", earlier.ref)
        form = ProjectForm(take_draft(request, request.path), initial=stored)
        return _form_page(request, project, form, form.record if form.is_valid() else stored)
    if is_partial(request):
        draft = DraftForm(request.POST, request.FILES)
        context = {"problems": draft.errors, "cards": _similar(draft.record, project)}
        return render(request, "portal/projects/_draft.html", context)
    form = ProjectForm(request.POST, request.FILES, initial=stored)
    is_preview = "preview" in request.POST
    form.fields["access"].required = not is_preview
    if form.is_valid() and not is_preview and (saved := _save(request, form, project)):
        messages.success(request, _("Your project is saved."))
        return redirect("project", saved)
    return _form_page(request, project, form, form.record)


def _form_page(request: HttpRequest, project: Project | None, form: ProjectForm, draft: Record) -> HttpResponse:
    form.fields["access"].required = True
    context = {
        "project": project,
        "form": form,
        "has_circuit": bool(form.attached or (project and StoredCircuit.objects.filter(project=project).exists())),
        "cards": _similar(draft, project),
        "key": _key(request),
        "earlier": None if project else _saved_earlier(request),
    }
    response = render(request, "portal/projects/edit.html", context)
    if project:
        # Back must show what is stored now. A new project's form is kept, since its key finds the project again.
        add_never_cache_headers(response)
    return response


def _key(request: HttpRequest) -> str:
    """It stays the same when a new project's form is shown again, unless the person asks for another project."""
    carried = "" if "as_new" in request.POST else request.GET.get("key", "")
    return carried or idempotency_key(request)


def _new_ref(request: HttpRequest) -> str:
    """However often one form is saved, it names one project."""
    return digest(request, "project", _key(request))[:REF_LENGTH]


def _saved_earlier(request: HttpRequest) -> Project | None:
    return Project.objects.owned_by(request.user).filter(ref=_new_ref(request)).first()


def _similar(draft: Record, project: Project | None) -> list[Card]:
    editing = project.ref if project else None
    similar = similar_to_draft(draft, limit=SIMILAR_COUNT, editing=editing) if draft else None
    return similar_cards(similar, backfill=False)


@transaction.atomic
def _save(request: HttpRequest, form: ProjectForm, project: Project | None) -> str | None:
    """The saved project's id, or None with the cause on the form."""
    record = form.record | {"access": form.cleaned_data["access"]}
    if project:
        record |= {"id": project.ref, "owner_id": project.owner_id}
    else:
        user = cast(User, request.user)
        record |= {"id": _new_ref(request), "author": user.ref, "owner_id": user.pk}
        if problem := _creation_error(request, form.record):
            form.add_error(None, problem)
    if form.errors:
        return None
    save_projects([record], create=project is None)
    return project_or_404(Project.objects.all(), record["id"]).ref


def _creation_error(request: HttpRequest, record: Record) -> str:
    if not any(record.values()):
        return _("Give the project a name, a description or a circuit.")
    earlier = _saved_earlier(request)
    if earlier and earlier.name != record["name"] and "replace" not in request.POST:
        return _("You have already saved this form as “%(name)s”. Is this the same project?") % {"name": earlier}
    if not earlier and Project.objects.owned_by(request.user).count() >= MAX_OWNED:
        return _("You have %(most)d projects, which is the limit.") % {"most": MAX_OWNED}
    return ""


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
@idempotent
def delete(request: HttpRequest, ref: str) -> HttpResponse:
    project = project_or_404(Project.objects.owned_by(request.user), ref)
    if request.method != "POST":
        return render(request, "portal/projects/delete.html", {"project": project})
    delete_projects(Project.objects.filter(pk=project.pk))
    messages.success(request, _("“%(name)s” is deleted.") % {"name": project})
    return redirect("projects")
