import io
import zipfile


def test_a_release_is_the_same_when_another_process_makes_it(store, new_site):
    def downloads(study):
        release = zipfile.ZipFile(io.BytesIO(study.coordinator.get("release.zip").raise_for_status().content))
        files = {name: release.read(name) for name in release.namelist()}
        return files, study.coordinator.get("rounds/main/labels.csv").raise_for_status().content

    site = new_site(**store).override(MOST_RATINGS_IN_A_WEB_PROCESS=0).serve("--no-worker")
    study = site.create_study("--calibration", "0", prompts=6)
    study.move("closed")
    assert "nothing to release" in study.coordinator.get("release.zip").json()["error"]["message"]
    study.move("main")
    for name in study.annotators:
        study.score(name, "main")
    study.move("closed")
    made_aside = downloads(study)

    site.server.stop()
    site.override().serve("--no-worker")
    assert downloads(study) == made_aside
