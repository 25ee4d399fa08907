# The same change in each of several repositories, three at a time, each in a worktree.
# Needs the agents `coder` and `reviewer`.
name: many-repositories
description: Makes one change in many repositories, and sums up how it went.
inputs:
  - { name: change, description: What to do in each }
  - { name: repositories, description: A list of folders }
steps:
  - id: change
    target: { name: coder }
    each: repositories
    concurrency: 3
    cwd: '{{item}}'
    thread: new
    prompt: '{{inputs.change}}'
  - id: summary
    target: { name: reviewer }
    needs: [change]
    prompt: |
      Sum up these reports in a table, and say which repositories need a closer look.

      {{steps.change.output}}
