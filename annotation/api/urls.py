from django.urls import URLPattern, URLResolver, include, path, register_converter
from django.urls.converters import StringConverter

from annotation.api import (
    adjudication,
    amendments,
    archiving,
    enrolment,
    model_members,
    new_studies,
    people,
    release,
    reports,
    review,
    scoring,
    sharing,
    studies,
    whole_schema,
)


class ScreenId(StringConverter):
    regex = "[0-9]{1,18}-[0-9]{1,3}"


class FileName(StringConverter):
    regex = r"[\w.-]{1,200}"


register_converter(ScreenId, "screen")
register_converter(FileName, "file")

app_name = "api"

in_round = [
    path("ratings/<screen:id>/", scoring.OneRating.as_view(), name="rating"),
    path("queue/", scoring.Queue.as_view(), name="queue"),
    path("lock/", scoring.Lock.as_view(), name="lock"),
    path("review/", review.Review.as_view(), name="review"),
    path("review/advice/", review.ReviewAdvice.as_view(), name="review-advice"),
    path("review/<int:id>/", review.Decide.as_view(), name="decision"),
    path("remarks/", review.Remarks.as_view(), name="remarks"),
    path("scores.csv", reports.Scores.as_view(), name="scores"),
    path("details.csv", reports.Details.as_view(), name="details"),
    path("prompts.csv", reports.Prompts.as_view(), name="prompts"),
    path("model_answers.csv", model_members.ModelAnswers.as_view(), name="model-answers"),
    path("history.csv", reports.History.as_view(), name="history"),
    path("categories.csv", reports.RoundCategories.as_view(), name="round-categories"),
    path("labels.csv", release.Labels.as_view(), name="labels"),
    path("dashboard/", reports.Dashboard.as_view(), name="dashboard"),
    path("reports/", reports.RequestReport.as_view(), name="request-agreement"),
    path("comparisons/", reports.RequestComparison.as_view(), name="request-comparison"),
    path("plans/", reports.RequestPlan.as_view(), name="request-plan"),
    path("classifiers/", reports.RequestClassifier.as_view(), name="request-classifier"),
    path("reasoners/", reports.RequestReasoners.as_view(), name="request-reasoners"),
]
in_study: list[URLPattern | URLResolver] = [
    path("rounds/<slug:round>/", include(in_round)),
    path("", studies.OneStudy.as_view(), name="study"),
    path("phase/", studies.Move.as_view(), name="phase"),
    path("progress/", studies.Progress.as_view(), name="progress"),
    path("guidelines/", studies.GuidelineVersions.as_view(), name="guidelines"),
    path("prompts/", amendments.MorePrompts.as_view(), name="more-prompts"),
    path("prompts/<path:source_id>/", amendments.OnePrompt.as_view(), name="prompt"),
    path("retired/<path:source_id>/", amendments.Retirement.as_view(), name="retirement"),
    path("categories/", amendments.Categories.as_view(), name="categories"),
    path("categories/<slug:key>/", amendments.OneCategory.as_view(), name="category"),
    path("categories/<slug:key>/scale/", amendments.CategoryScale.as_view(), name="category-scale"),
    path("categories/<slug:key>/examples/", amendments.Examples.as_view(), name="examples"),
    path("examples/<int:id>/", amendments.OneExample.as_view(), name="example"),
    path("enrolment/", enrolment.OneEnrolment.as_view(), name="enrolment"),
    path("enrolment/qualification/", enrolment.QualificationPrompts.as_view(), name="qualification-prompts"),
    path("enrolment/checks/", enrolment.Checks.as_view(), name="checks"),
    path("enrolment/settled/<int:id>/", enrolment.OneSettled.as_view(), name="settled"),
    path("enrolment/links/<uuid:uid>/", enrolment.ResumeLink.as_view(), name="resume-link"),
    path("enrolment/approvals.csv", enrolment.Approvals.as_view(), name="approvals"),
    path("sharing/", sharing.SharedWork.as_view(), name="sharing"),
    path("disagreements/", adjudication.Disagreements.as_view(), name="disagreements"),
    path("disagreements/<int:id>/<slug:key>/", adjudication.OneDisagreement.as_view(), name="disagreement"),
    path("release.zip", release.Release.as_view(), name="release"),
    path("archive/", archiving.Archive.as_view(), name="archive"),
    path("audit/", studies.Audit.as_view(), name="audit"),
    path("copy/", studies.Copy.as_view(), name="copy"),
    path("delete/", studies.Delete.as_view(), name="delete"),
    path("consent/", scoring.Consent.as_view(), name="consent"),
    path("comments/", scoring.ClosingComments.as_view(), name="comments"),
    path("annotate/", scoring.Annotate.as_view(), name="annotate"),
    path("members/", people.Members.as_view(), name="members"),
    path("members/<uuid:uid>/", people.OneMember.as_view(), name="member"),
    path("members/<uuid:uid>/link/", people.Link.as_view(), name="link"),
    path("members/<uuid:uid>/revoke/", people.Revoke.as_view(), name="revoke"),
    path("members/<uuid:uid>/withdrawal/", people.Withdrawal.as_view(), name="withdrawal"),
    path("members/<uuid:uid>/exclusion/", people.Exclusion.as_view(), name="exclusion"),
    path("members/<uuid:uid>/erase/", people.Erase.as_view(), name="erase"),
    path("models/", model_members.Models.as_view(), name="models"),
    path("models/answers/", model_members.AnswerFiles.as_view(), name="answer-files"),
    path("models/runs/", model_members.Runs.as_view(), name="runs"),
    path("models/<uuid:uid>/", model_members.OneModel.as_view(), name="model"),
    path("models/<uuid:uid>/continue/", model_members.ContinueRun.as_view(), name="continue-run"),
    path("models/<uuid:uid>/cancel/", model_members.CancelRun.as_view(), name="cancel-run"),
    path("rest/", model_members.Rest.as_view(), name="rest"),
    path("rest/unscored/", model_members.LeaveUnscored.as_view(), name="leave-unscored"),
    path("rest/sample/", model_members.Sample.as_view(), name="sample"),
    path("reports/", reports.Reports.as_view(), name="reports"),
    path("reports/<uuid:id>/", reports.OneReport.as_view(), name="report"),
    path("reports/<uuid:id>/cancel/", reports.CancelReport.as_view(), name="cancel-report"),
    path("reports/<uuid:id>/retry/", reports.RetryReport.as_view(), name="retry-report"),
    path("reports/<uuid:id>/<file:name>", reports.OneFile.as_view(), name="report-file"),
]
urlpatterns = [
    path("studies/<slug:slug>/", include(in_study)),
    path("studies/", studies.Studies.as_view(), name="studies"),
    path("new/prompts/", new_studies.FromPrompts.as_view(), name="new-prompts"),
    path("new/cycic3/", new_studies.FromCycic3.as_view(), name="new-cycic3"),
    path("new/scores/", new_studies.FromScores.as_view(), name="new-scores"),
    path("new/paper/", new_studies.FromPaper.as_view(), name="new-paper"),
    path("new/demo/", new_studies.Demo.as_view(), name="new-demo"),
    path("tokens/", people.Tokens.as_view(), name="tokens"),
    path("tokens/<int:id>/", people.OneToken.as_view(), name="token"),
    path("schema/", whole_schema.Schema.as_view(), name="schema"),
]
