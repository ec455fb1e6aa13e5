"""Many clients draw while a seeded schedule of faults hits the server. See scripts/torture."""
