# One agent builds in a worktree, and another reviews the result there.
# Needs the agents `coder` and `reviewer`.
name: cross-review
description: Builds a change in a new worktree, then has another agent review it.
inputs:
  - { name: task, description: What to build }
steps:
  - id: build
    target: { name: coder }
    thread: new
    prompt: '{{inputs.task}}'
  - id: review
    target: { name: reviewer }
    needs: [build]
    thread: build
    prompt: |
      Review the uncommitted changes in this folder for mistakes and risk. Their author says:

      {{steps.build.output}}
