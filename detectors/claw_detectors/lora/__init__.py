"""A language model, fine-tuned with LoRA, as a detector. Torch is imported only where it is used."""
