"""Fill a new installation with the `Lab` study at one stage: `python -m tests.seed in_coding`."""

import json
import sys

from distracter_lab.environment import start_django

if __name__ == "__main__":
    start_django()

    from distracter_lab.startup import prepare_database
    from raters.jobs import services
    from raters.studies.accounts import create_token
    from tests.lab import Lab, add_results

    services.announce = lambda job_ids: None  # the lab runs its own jobs
    prepare_database()
    lab = getattr(Lab(), sys.argv[1])()
    if "results" in sys.argv:
        add_results(lab)
    members = list(lab.study.members.all())
    tokens = {member.user.username: create_token(user=member.user, name="test") for member in members}
    sessions = {member.user.username: lab.client(member).session.session_key for member in members}
    print(json.dumps({"study": lab.pk, "tokens": tokens, "sessions": sessions}))
