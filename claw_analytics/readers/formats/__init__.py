"""One reader for each format. `_all.py` lists them, so that importing one does not import the rest."""
