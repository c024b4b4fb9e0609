"""From passing trials to an agent that has learnt them. Torch is imported only where it is used."""
