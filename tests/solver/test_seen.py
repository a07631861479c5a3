def test_the_prepared_pictures_are_no_results_and_stay_closed_to_raters(lab):
    address = lab.with_booklet().url("model/seen/")
    assert lab.client(lab.viewer).get(address).status_code == 200
    lab.viewer.refresh_from_db()
    assert not lab.viewer.saw_results
    assert lab.client(lab.rater1).get(address).status_code == 403


def test_asking_the_api_for_results_that_do_not_exist_bars_nobody(lab):
    client = lab.with_booklet().client(lab.viewer)
    paths = ("respondents/", "respondent-sets/", "report/", "model-fit/", "suggestions/")
    assert [client.get(lab.api(path)).status_code for path in paths] == [200, 200, 400, 400, 200]
    lab.viewer.refresh_from_db()
    assert not lab.viewer.saw_results
