"""A condition must not lose its highlights or scores on the segments that are added to a study."""

import pytest

from postedit.core.errors import ConflictError, InputError
from postedit.core.projects.design import Design
from postedit.core.projects.task import Task
from postedit.services.estimates import project as estimates
from postedit.services.estimates import training_jobs
from postedit.services.projects import additions
from postedit.services.projects.additions import NewFiles, Pretranslation
from tests.support.app import app_at, csv_file
from tests.support.learnable import EASY, HARD, learnable_rows
from tests.support.mt_stand_in import completion, stand_in
from tests.support.sessions import Work
from tests.support.studies import MARKED, add_language_model

PREDICTED = Task(highlights="predicted", score="predicted")
WRONG_WORDS = ["x1", "x2", "x3", "x4"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with app_at(tmp_path_factory.mktemp("trained")) as app:
        grant = Work(app, [EASY]).grant
        training_jobs.train_project(app, grant, (), [csv_file(learnable_rows())])
        return estimates.saved_model(app, grant)


def add(work, row, **more):
    additions.add_files(work.app, work.grant, NewFiles(), [csv_file([row], "more.csv")], **more)


def highlighted_in_last(work):
    unit = work.sit(take_over=True).session.units[-1]
    assert unit.interface.score
    return " ".join(unit.mt[start:end] for start, end, _ in unit.interface.highlights).split()


def once(action):
    """A `progress` that does something in the middle of the job."""
    waiting = [action]
    return lambda *_: waiting and waiting.pop()()


def test_an_added_file_comes_with_its_predictions(app, model):
    work = Work(app, [EASY], task=PREDICTED)
    training_jobs.train_project(app, work.grant, (), [model])
    work.sit()
    add(work, HARD)
    assert highlighted_in_last(work) == WRONG_WORDS


def test_mt_that_is_fetched_later_comes_with_its_predictions(sqlite_app, model):
    work = Work(sqlite_app, [EASY, HARD | {"mt": ""}], task=PREDICTED)
    training_jobs.train_project(sqlite_app, work.grant, (), [model])
    with stand_in() as service:
        add_language_model(sqlite_app, service, "Late")
        service.script.append(completion(HARD["mt"]))
        additions.pretranslate(sqlite_app, work.grant, Pretranslation("Late"))
    assert highlighted_in_last(work) == WRONG_WORDS


def test_a_file_that_is_added_while_the_model_predicts_is_not_left_out(sqlite_app, model):
    work = Work(sqlite_app, [EASY], task=PREDICTED)
    trained = training_jobs.train_project(sqlite_app, Work(sqlite_app, [EASY]).grant, (), [model])
    training_jobs.predict_project(sqlite_app, work.grant, trained, once(lambda: add(work, HARD)))
    assert highlighted_in_last(work) == WRONG_WORDS


def test_predictions_of_a_model_that_was_deleted_meanwhile_are_not_stored(sqlite_app, model, monkeypatch):
    work, predict = Work(sqlite_app, [EASY], task=PREDICTED), training_jobs.prediction_rows
    training_jobs.train_project(sqlite_app, work.grant, (), [model])

    def predict_and_delete(*arguments):
        estimates.discard_model(sqlite_app, work.grant)
        return predict(*arguments)

    monkeypatch.setattr(training_jobs, "prediction_rows", predict_and_delete)
    with pytest.raises(ConflictError, match="just been trained or deleted"):
        add(work, HARD)
    assert len(work.units()) == 1


@pytest.mark.parametrize("setting", ["highlights", "score"])
def test_a_study_of_given_aids_refuses_a_file_without_them_and_other_work_takes_it(sqlite_app, setting):
    design = Design("latin-square", interfaces={"plain": {}, "aided": {setting: "given"}})
    study = Work(sqlite_app, MARKED, design=design)
    with pytest.raises(InputError, match=f"more.csv: this study compares given {setting}"):
        add(study, HARD)
    add(study, MARKED[0])
    other = Work(sqlite_app, MARKED, task=Task(**{setting: "given"}))
    add(other, HARD)
    assert [len(work.units()) for work in (study, other)] == [5, 5]
