from django.urls import path

from raters.booklets.views import booklet, review

site_patterns = [path("demo-booklet.pdf", booklet.demo_pdf, name="demo-booklet")]

urlpatterns = [
    path("booklet/", booklet.booklet, name="booklet"),
    path("booklet/key/", booklet.key, name="key"),
    path("booklet/booklet.zip", booklet.export, name="export-booklet"),
    path("booklet/booklet.pdf", booklet.plain_pdf, name="print-booklet"),
    path("booklet/pass-<int:kind>.pdf", booklet.blinded_pdf, name="print-pass"),
    path("booklet/review/", review.review, name="review"),
    path("booklet/review/matches/", review.matches, name="pattern-matches"),
    path("booklet/review/<int:number>/", review.proof, name="proof"),
    path("booklet/review/<int:number>/<int:part>.jpg", review.scan, name="scan"),
    path("pictures/<slug:digest>.png", booklet.picture, name="picture"),
]
