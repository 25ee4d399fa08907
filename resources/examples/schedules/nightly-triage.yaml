# Runs workflows/triage.yaml at 02:00, or on waking if the machine slept through that.
name: nightly-triage
schedule: '0 2 * * *'
workflow: triage
