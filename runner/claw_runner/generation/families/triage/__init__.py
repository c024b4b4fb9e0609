"""Which of many things matter, and what each needs."""

from claw_runner.generation._family import Family
from claw_runner.generation.families.triage._awaited_answers import AwaitedAnswers
from claw_runner.generation.families.triage._contract_deadline import ContractDeadline
from claw_runner.generation.families.triage._fitting_jobs import FittingJobs
from claw_runner.generation.families.triage._genuine_invoice import GenuineInvoice
from claw_runner.generation.families.triage._moot_todos import MootTodos

FAMILIES: tuple[type[Family], ...] = (AwaitedAnswers, ContractDeadline, FittingJobs, GenuineInvoice, MootTodos)
