"""One module for each app, named as the service that it shows. Its `start` builds the first page."""
