import pypdfium2
from django.db.models import F

from core.codebook import Kind
from raters.booklets.files import blinded_pdf
from raters.coding.passes import open_coding


def pdf(lab, kind):
    return b"".join(blinded_pdf(lab.study, kind))


def test_a_blinded_booklet_depends_on_nothing_that_its_pass_hides(lab):
    open_coding(study=lab.with_booklet().study, by=lab.owner.user)
    one, two = pdf(lab, Kind.ONE), pdf(lab, Kind.TWO)
    with pypdfium2.PdfDocument(one) as document:
        assert document[0].get_textpage().get_text_range().split()[:2] == ["Item", "1"]
        assert not any(document.get_metadata_dict().values())
    keys = dict(lab.study.items.values_list("pk", "key"))
    lab.study.items.update(key=F("key") % 6 + 1, name=F("number"))
    assert pdf(lab, Kind.ONE) == one
    assert pdf(lab, Kind.TWO) != two
    for pk, key in keys.items():
        lab.study.items.filter(pk=pk).update(key=key, matrix="", cells=lab.study.items.get(number=5).cells)
    assert pdf(lab, Kind.TWO) == two
    assert pdf(lab, Kind.ONE) != one


def test_a_rater_prints_only_their_open_pass_and_only_if_the_owner_allows_it(lab):
    open_coding(study=lab.with_booklet().study, by=lab.owner.user)

    def statuses(member):
        files = ("pass-1.pdf", "pass-2.pdf", "booklet.pdf")
        return [lab.client(member).get(lab.url(f"booklet/{name}")).status_code for name in files]

    assert statuses(lab.rater1) == [403, 403, 403]
    study = lab.study
    study.key_downloads_allowed = True
    study.save()
    assert statuses(lab.rater1) == [200, 403, 403]
    assert statuses(lab.owner) == [200, 200, 200]
