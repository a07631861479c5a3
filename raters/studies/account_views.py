"""Signing up by link, and looking after an account."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from raters.studies import accounts
from raters.studies.access import SignedInRequest
from raters.studies.forms import NewAccountForm, TokenForm
from raters.studies.models import User
from raters.studies.web import public_link, refusal_on


@login_not_required
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    invitation = accounts.find_invitation(secret)
    if invitation is None:
        return render(request, "accounts/spent_link.html", status=404)
    destination = invitation.study or "studies"
    if invitation.study and isinstance(request.user, User):
        if request.method == "POST":
            accounts.accept(invitation=invitation, user=request.user)
            return redirect(destination)
        return render(request, "accounts/link.html", {"invitation": invitation})

    data = request.POST or None
    form = SetPasswordForm(invitation.account, data) if invitation.account else NewAccountForm(data)
    if form.is_valid():
        with refusal_on(form):
            user = form.save(commit=False)
            accounts.accept(invitation=invitation, user=user)
            login(request, user, backend=settings.AUTHENTICATION_BACKENDS[-1])
            return redirect(destination)
    return render(request, "accounts/link.html", {"invitation": invitation, "form": form})


def account(request: SignedInRequest) -> HttpResponse:
    password_form = PasswordChangeForm(request.user, request.POST if "old_password" in request.POST else None)
    password_form.fields["old_password"].widget.attrs.pop("autofocus")
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        messages.success(request, "Your password was changed.")
        return redirect("account")
    token_form = TokenForm(request.POST if "name" in request.POST else None)
    if token_form.is_valid():
        request.session["new_token"] = accounts.create_token(user=request.user, **token_form.cleaned_data)
        return redirect("account")
    context = {
        "password_form": password_form,
        "token_form": token_form,
        "new_token": request.session.pop("new_token", None),
    }
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: SignedInRequest, token_id: int) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    messages.success(request, "The token was revoked.")
    return redirect("account")


def people(request: SignedInRequest) -> HttpResponse:
    if not request.user.is_admin:
        raise PermissionDenied("Only the person who runs this installation can make password reset links.")
    everyone = User.objects.filter(is_simulated=False).order_by("name")
    if request.method == "POST":
        person = get_object_or_404(everyone, username=request.POST.get("username"))
        link = public_link(request, accounts.reset_path(account=person, by=request.user))
        request.session["reset"] = {"name": str(person), "link": link}
        return redirect("people")
    return render(request, "accounts/people.html", {"people": everyone, "reset": request.session.pop("reset", None)})
