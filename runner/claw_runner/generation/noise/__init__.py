"""The kinds of noise."""

from claw_runner.generation.noise import _business, _chat, _documents, _home, _mail, _meetings, _reading

NOISES = (
    *_mail.NOISES,
    *_chat.NOISES,
    *_meetings.NOISES,
    *_documents.NOISES,
    *_business.NOISES,
    *_reading.NOISES,
    *_home.NOISES,
)
