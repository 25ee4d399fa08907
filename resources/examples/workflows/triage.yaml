# Two looks at a repository at once, then one digest. Needs the agent `reviewer`, with a `cwd`.
name: triage
description: Looks through recent commits and loose ends, and writes a digest.
limits: { calls: 200, timeSecs: 1800, costUsd: 2 }
steps:
  - id: commits
    target: { name: reviewer }
    prompt: Read the latest commits with `git log -20 --stat`, and list those that look risky.
  - id: loose-ends
    target: { name: reviewer }
    prompt: Search the code for notes about unfinished work, and list the five that matter most.
  - id: digest
    target: { name: reviewer }
    needs: [commits, loose-ends]
    prompt: |
      Write a digest of ten lines at most, the most urgent first.

      {{steps.commits.output}}

      {{steps.loose-ends.output}}
