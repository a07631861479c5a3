from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from raters.studies import account_views, views
from raters.studies.forms import SignInForm

site_patterns = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html", form_class=SignInForm), name="sign-in"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("link/<slug:secret>/", account_views.follow_link, name="follow-link"),
    path("account/", account_views.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", account_views.revoke_token, name="revoke-token"),
    path("people/", account_views.people, name="people"),
    path("studies/new/", views.new_study, name="new-study"),
]

urlpatterns = [
    path("team/", views.team, name="team"),
    path("team/<int:member_id>/", views.edit_member, name="edit-member"),
    path("team/invitations/<int:invitation_id>/cancel/", views.cancel_invitation, name="cancel-invitation"),
    path("settings/", views.settings, name="settings"),
    path("log/", views.log, name="log"),
]
