from django.db.models import Count

from analysis.models import Respondent
from analysis.respondents import RespondentKind
from raters.studies.models import Membership


def status(member: Membership) -> str:
    """One sentence on the study's participants, or nothing."""
    counts = dict(Respondent.objects.current(member.study).order_by().values_list("kind").annotate(Count("pk")))
    nouns = {RespondentKind.PERSON: "participant", RespondentKind.SIMULATED: "simulated participant"}
    parts = [f"{n:,} {noun}{'s' * (n != 1)}" for kind, noun in nouns.items() if (n := counts.get(kind))]
    return " and ".join(parts) + "." if parts else ""
