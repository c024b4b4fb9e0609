"""A trial in the vocabulary of the analytics."""

import hashlib
from datetime import UTC
from zoneinfo import ZoneInfo

from claw_analytics.readers._messages import add_message
from claw_analytics.readers._transcript import Transcript
from claw_runner.trial._trial import Trial
from claw_taxonomy import Speaker, Trajectory

FORMAT = "claw-run"


def trajectory_of(trial: Trial, source_path: str) -> Trajectory:
    transcript, zone = Transcript(), ZoneInfo(trial.timezone)
    transcript.declared_effects = trial.effects
    for index, said in enumerate(trial.conversation):
        transcript.begin_message(index, said.time.replace(tzinfo=zone).astimezone(UTC))
        n_steps = len(transcript.steps)
        message = {**said.message, "details": {"status": said.status}}
        add_message(transcript, message, speaker=Speaker.RUNTIME if said.by_host else None)
        if said.effect and (call_step := transcript.steps[-1].call_step) is not None:
            transcript.steps[call_step].declared_effect = said.effect
        if said.usage and len(transcript.steps) == n_steps:  # an empty reply has cost tokens too
            transcript.say(Speaker.AGENT, "", incomplete=True)
        transcript.count(said.usage)
    steps = tuple(transcript.steps)
    # Not of the grade, so that labels still name the run after it is graded again.
    identity = repr([trial.name, trial.agent, [(step.tool, step.content) for step in steps]])
    return Trajectory(
        key=hashlib.blake2b(identity.encode(), digest_size=8).hexdigest(),
        trajectory_id=trial.name,
        source_path=source_path,
        format=FORMAT,
        model=trial.agent,
        task_id=trial.task_id,
        trial=str(trial.number),
        started_at=steps[0].time,
        ended_at=steps[-1].time,
        reward=trial.grade.score,
        passed=trial.grade.passed,
        steps=steps,
    )
