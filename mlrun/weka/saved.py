"""The model that -l names."""

from mlrun.saving.trained import TrainedModel
from mlrun.support.errors import MlrunError
from mlrun.weka.invocation import Invocation


def loaded(call: Invocation, learner_name: str = "") -> TrainedModel:
    """It has to be of the class that the command names."""
    from mlrun.saving.model_file import load_model

    path = call.required("-l")
    if call.own:
        raise MlrunError(
            f"a saved model takes no flags of its class, such as {call.own[0]}.",
            "Leave them out, or train again with -t.",
        )
    trained = load_model(path)
    if trained.learner.name != (learner_name or call.preset.name):
        raise MlrunError(
            f"this is a model of '{trained.learner}', not of {call.preset.short_name}.",
            "Name the class that saved it.",
            path,
        )
    return trained
