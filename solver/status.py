from raters.studies.models import Membership
from solver.selectors import runs_of


def status(member: Membership) -> str:
    """A sentence on the latest run, which tells nothing of its results."""
    run = runs_of(member.study).first()
    if run is None:
        return ""
    return f"{run}, {'running' if run.job.is_active else 'finished' if run.is_complete else run.job.state}."
