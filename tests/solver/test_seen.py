def test_the_prepared_pictures_are_no_results_and_stay_closed_to_raters(lab):
    address = lab.with_booklet().url("model/seen/")
    assert lab.client(lab.viewer).get(address).status_code == 200
    lab.viewer.refresh_from_db()
    assert not lab.viewer.saw_results
    assert lab.client(lab.rater1).get(address).status_code == 403
