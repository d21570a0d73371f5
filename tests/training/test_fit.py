import numpy as np
import pytest

from nutgraf.methods.learned import concept_features, model
from nutgraf.schema.records import Article
from nutgraf.settings import Settings
from nutgraf.training import examples
from nutgraf.training.fit import fit_model


def make_step_examples(example_count):
    """Return `example_count` examples whose target is 0.8 where feature 3 is high and 0.1 elsewhere."""
    inputs = (
        np.random.default_rng(0)
        .integers(0, concept_features.FIXED_POINT_SCALE, (example_count, concept_features.INPUT_COUNT))
        .astype(np.int16)
    )
    inputs[:, 3] = concept_features.FIXED_POINT_SCALE * (inputs[:, 3] % 2)
    return examples.Examples(
        inputs, np.where(inputs[:, 3], 0.8, 0.1).astype(np.float32), np.ones(example_count, np.float32)
    )


def test_fit_model_learns_step_function_that_survives_save_and_load(tmp_path):
    data = make_step_examples(20_000)
    with (tmp_path / "model.npz").open("wb") as file:
        fit_model(data).save(file)
    predicted = model.load_model(str(tmp_path)).predict_probabilities(data.inputs.astype(np.float32))
    assert np.abs(predicted - data.targets).mean() < 0.03


def test_fit_model_changes_initial_weights_slightly_with_few_examples():
    initial_model = model.load_model(None)
    fine_tuned = fit_model(make_step_examples(50), initial_model)
    assert 0 < np.abs(fine_tuned.hidden - initial_model.hidden).max() < 0.02 * model.WEIGHT_SCALE


def test_extract_examples_target_is_fraction_of_references_containing_concept():
    references = ["Red boats.", "Boats, red.", "Green boats.", "Nothing."]
    extracted = examples.extract_examples([Article("a", "Red boats sank.")], references, Settings())
    # "red", "boats" and "red boats", in each of the cluster's two variants
    assert extracted.targets[extracted.targets > 0].tolist() == pytest.approx([2 / 4, 3 / 4, 1 / 4] * 2)


def test_fit_model_keeps_update_weights_without_update_examples():
    extracted = examples.extract_examples([Article("a", "Red boats sank.")], ["Red boats."], Settings())
    initial_model, update_rows = (
        model.load_model(None),
        slice(concept_features.FEATURE_COUNT, concept_features.PRIOR_OFFSET),
    )
    assert initial_model.hidden[update_rows].any()
    assert np.array_equal(fit_model(extracted, initial_model).hidden[update_rows], initial_model.hidden[update_rows])
