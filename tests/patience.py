"""Limits that a busy machine cannot reach, for the tests' own process and the sites that they start."""

PATIENT = {
    "DECKWRIGHT_LIMIT_REPAIR_SECONDS": "60",
    "DECKWRIGHT_LIMIT_SIMULATION_SECONDS": "100",
    "DECKWRIGHT_WAITING_REQUESTS": "64",
}
