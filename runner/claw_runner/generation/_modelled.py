from claw_runner.generation._procedural import Procedural


def chosen_simulator(model):
    return Procedural()
