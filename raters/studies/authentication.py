from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from raters.studies.models import Token, User, fingerprint


class BearerAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = Token.objects.select_related("user").filter(fingerprint=fingerprint(key), user__is_active=True).first()
        if token is None:
            raise AuthenticationFailed("This token is unknown, or it was revoked.")
        return token.user, token
