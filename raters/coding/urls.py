from django.urls import path

from raters.coding.views import agreement, codebook, corrections, desk, overview, settling

_UNIT = "<kind:kind>/<int:item>/<slug:label>/"

urlpatterns = [
    path("booklet/items/<int:number>/", corrections.correct, name="correct-item"),
    path("codebook/", codebook.codebook, name="codebook"),
    path("codebook/<int:code>/", codebook.reword, name="reword"),
    path("codebook/<int:code>/example.png", codebook.example, name="example"),
    path("coding/", overview.coding, name="coding"),
    path("coding/open/", overview.open_coding, name="open-coding"),
    path("coding/<kind:kind>/", desk.desk, name="desk"),
    path("coding/<kind:kind>/submit/", desk.submit, name="submit-pass"),
    path("coding/<kind:kind>/practice/", desk.practice, name="practice"),
    path("agreement/", agreement.agreement, name="agreement"),
    path("agreement/<kind:kind>/options/", agreement.confused_options, name="confused-options"),
    path("negotiation/", settling.agenda, name="negotiation"),
    path("negotiation/open/", settling.open_negotiation, name="open-negotiation"),
    path("negotiation/close/", settling.close_negotiation, name="close-negotiation"),
    path(f"negotiation/{_UNIT}", settling.negotiate, name="negotiate"),
    path(f"negotiation/{_UNIT}positions/", settling.positions, name="positions"),
    path("adjudication/", settling.queue, name="adjudication"),
    path("adjudication/finalise/", settling.finalise, name="finalise"),
    path("adjudication/reopen/", settling.reopen, name="reopen"),
    path(f"adjudication/{_UNIT}", settling.adjudicate, name="adjudicate"),
    path("codes/", overview.codes, name="codes"),
    path("codes/<slug:name>.csv", overview.export, name="export-codes"),
]
