paths:
  /api/v1/sessions/{id}/diff:
    parameters: [{$ref: '#/components/parameters/Session'}]
    get:
      operationId: getDiff
      tags: [Evidence]
      summary: List the files that a plan or a step changed
      description: A viewer. Files that the plan does not name come first.
      parameters:
        - {$ref: '#/components/parameters/DiffPlan'}
        - {$ref: '#/components/parameters/DiffStep'}
        - {$ref: '#/components/parameters/DiffStepID'}
        - {$ref: '#/components/parameters/DiffAttempt'}
      responses:
        "200":
          description: The files.
          content: {application/json: {schema: {$ref: '#/components/schemas/Diff'}}}
      x-errors: [404]
  /api/v1/sessions/{id}/diff.patch:
    parameters: [{$ref: '#/components/parameters/Session'}]
    get:
      operationId: getPatch
      tags: [Evidence]
      summary: Download the same changes for `git apply`
      description: A viewer. Withheld files are left out. Where nothing was tracked it gives `wrong_state`, and never an empty patch.
      parameters:
        - {$ref: '#/components/parameters/DiffPlan'}
        - {$ref: '#/components/parameters/DiffStep'}
        - {$ref: '#/components/parameters/DiffStepID'}
        - {$ref: '#/components/parameters/DiffAttempt'}
      responses:
        "200":
          description: The patch, with paths relative to the workspace.
          content: {text/plain: {}}
      x-errors: [404, 409]
  /api/v1/sessions/{id}/setup:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: declareSetup
      tags: [Evidence]
      summary: Say where the agent works, and what it can do
      description: The agent. It replaces what was said before, and is logged only if it differs.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Setup'}}}
      responses:
        "200":
          description: It is stored.
          content: {application/json: {schema: {$ref: '#/components/schemas/Posted'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/evidence:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: reportEvidence
      tags: [Evidence]
      summary: Report what an attempt changed, and how its check went
      description: |
        The agent's own program, and never its model. Send it before `finish_step`, or as soon as possible for an attempt that ended some other way.
        An attempt is reported once, and after those before it: any further report of it changes nothing.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/EvidenceReport'}}}
      responses:
        "200":
          description: It is stored.
          content: {application/json: {schema: {$ref: '#/components/schemas/Posted'}}}
      x-errors: [404, 409, 413]

components:
  parameters:
    DiffPlan: {name: plan, in: query, description: "A plan's number. The default is the latest.", schema: {type: integer, minimum: 1}}
    DiffStep: {name: step, in: query, description: "A step's number, for its attempts together. Without one, the whole plan.", schema: {type: integer, minimum: 1}}
    DiffStepID: {name: step_id, in: query, description: "In place of `step`. It also reaches a step that a revision dropped.", schema: {type: string}}
    DiffAttempt: {name: attempt, in: query, description: "With a step, one attempt alone.", schema: {type: integer, minimum: 1}}

  schemas:
    Workspace:
      description: "`folder`, `repository` and `branch` have up to 4,096 characters, and `commit` up to 200."
      type: object
      required: [folder]
      properties:
        folder: {type: string}
        repository: {type: string, description: "The address of the origin, without credentials. A worktree that has none gives its checkout's folder."}
        subfolder: {type: string, description: "Leads from the top of the repository to `folder`. A patch's paths begin with it, so that `git apply` finds them."}
        branch: {type: string}
        commit: {type: string}
        worktree: {type: boolean, description: "The folder and the branch are the session's own, and the runner commits each completed step."}
        uncommitted: {type: boolean, description: "The latest of those commits could not be made."}
    Abilities:
      description: |
        What the agent has declared. People are offered nothing else, and a request that needs more is refused.

        | Ability | The agent |
        |---|---|
        | `diff` | reports each attempt's diff, so an approval may have `pause_on_drift` |
        | `check` | runs the plan's `required_check`, so an approval may have `check` |
        | `accept` | asks again when `next_step` gives the action `accept` |
        | `undo` | answers every undo with `POST /undo`, and understands the action `undo` |
        | `redo` | can be given a step that it has completed |
        | `answer` | waits on a review's call with `questions=true`, and answers each question |
        | `ungated` | can use its tools outside a step, as an MCP host does, and the page says so |
      type: array
      maxItems: 32
      items: {type: string, x-extensible-enum: [diff, check, accept, undo, redo, answer, ungated]}
    Setup:
      type: object
      additionalProperties: false
      required: [workspace]
      properties:
        workspace: {$ref: '#/components/schemas/Workspace'}
        can: {$ref: '#/components/schemas/Abilities'}
        check: {type: string, description: "The command that the agent runs after each step of its own accord. Up to 2,000 characters."}
        untracked: {type: string, description: "Why no step will have a diff, if that is known already. Up to 2,000 characters."}
    SetupDeclared:
      description: A `Setup`, with where the agent worked until then.
      type: object
      required: [workspace]
      properties:
        workspace: {$ref: '#/components/schemas/Workspace'}
        can: {$ref: '#/components/schemas/Abilities'}
        check: {type: string}
        untracked: {type: string}
        previous: {$ref: '#/components/schemas/Workspace'}
    Guards:
      description: What an approval asks of every step of its revision. Once set, they hold even if the agent reports nothing, so Auto pauses and a step without its check fails.
      type: object
      properties:
        pause_on_drift: {type: boolean}
        required_check: {type: string, description: "A step that is reported as completed has failed unless a passed check was reported first."}

    Doubts:
      description: Why a diff may not be the whole truth.
      type: object
      properties:
        untracked: {type: string, description: "Why some or all of the changes are not known. An empty diff then does not mean that nothing changed."}
        overlapped: {type: boolean, description: "Another session ran a step in the same folder meanwhile."}
        late: {type: boolean, description: "The agent had died, and the diff was taken on its return."}
    Evidence:
      description: What the agent's runner saw. It has no field until something is reported.
      allOf: [{$ref: '#/components/schemas/Doubts'}]
      type: object
      properties:
        diff: {$ref: '#/components/schemas/DiffCounts'}
        check: {$ref: '#/components/schemas/Check'}
    DiffCounts:
      description: Absent when no attempt was tracked.
      type: object
      required: [files, additions, deletions, unplanned]
      properties:
        files: {type: integer}
        additions: {type: integer}
        deletions: {type: integer}
        unplanned: {type: integer, description: "Counts the files whose `named` is `no`."}
    Check:
      description: How the latest attempt's check went. Of two checks it is the first that failed, or else both, joined by `&&`.
      type: object
      required: [command, status, exit_code]
      properties:
        command: {type: string}
        status: {type: string, enum: [passed, failed]}
        exit_code: {type: integer, description: "-1 if it could not be started, or was stopped."}
        before: {type: string, enum: [passed, failed], description: "How it went before the step's first attempt."}
    Diff:
      description: That of a step or a plan holds up to 10,000 files, past which later attempts are not tracked. Past 4 MiB, the largest files' content is withheld.
      allOf: [{$ref: '#/components/schemas/Doubts'}]
      type: object
      required: [files]
      properties:
        files: {type: array, items: {$ref: '#/components/schemas/ChangedFile'}}
        outside:
          description: What changed while no step ran. For a step, that is since the attempt before it, its own check's writes included.
          type: array
          items: {$ref: '#/components/schemas/ChangedFile'}
    ChangedFile:
      type: object
      required: [path, status, additions, deletions]
      properties:
        path: {type: string, description: "Relative to the workspace. One that is not UTF-8, or begins with a double quote, is quoted as git quotes it."}
        status: {type: string, enum: [added, modified, deleted, renamed]}
        old_path: {type: string}
        additions: {type: integer}
        deletions: {type: integer}
        named: {type: string, enum: [step, plan, "no"], description: "Where the plan names the file. Absent if it names none."}
        withheld: {type: string, x-extensible-enum: [binary, size, secret, unreadable, late], description: "Why its content was not sent. Text that is not UTF-8 is `binary`, and a file that was written after its attempt had stopped is `late`."}
    DiffLine:
      type: object
      required: [path, line]
      properties:
        step_id: {type: string, description: "Picks a step's diff. Without it the line is in the plan's."}
        path: {type: string}
        line: {type: integer, description: "Its number after the change or, if it was `deleted`, before."}
        deleted: {type: boolean}

    EvidenceReport:
      description: Without `step_id` it has only `outside`. Each list holds at most 3,000 files.
      allOf: [{$ref: '#/components/schemas/Doubts'}]
      type: object
      required: [id, plan_number]
      properties:
        id: {type: string, description: "A key that makes a retry harmless."}
        plan_number: {type: integer, description: "For `outside`, it may be that of the plan which is being written."}
        step_id: {type: string}
        attempt: {type: integer}
        files: {type: array, items: {$ref: '#/components/schemas/FileChange'}, description: "Ignored with `untracked`. The server fills in `named`."}
        outside: {type: array, items: {$ref: '#/components/schemas/ChangedFile'}, description: "What has changed outside any step since the last report."}
        check: {$ref: '#/components/schemas/Check'}
    FileChange:
      allOf: [{$ref: '#/components/schemas/ChangedFile'}]
      type: object
      properties:
        namesake: {type: boolean, description: "Another file has the same base name, which alone therefore does not name this one."}
        edits:
          description: One, or a deletion and an addition for a file that became a link, or the reverse. Their hunks hold up to 256 KiB.
          type: array
          maxItems: 2
          items:
            type: object
            properties:
              from: {$ref: '#/components/schemas/FileVersion'}
              to: {$ref: '#/components/schemas/FileVersion'}
              hunks: {type: array, items: {$ref: '#/components/schemas/Hunk'}}
    FileVersion:
      description: Left out where the file did not exist.
      type: object
      required: [mode]
      properties:
        mode: {type: string, enum: ["100644", "100755", "120000"]}
        id: {type: string, description: "The same for the same content. It lets the server join one attempt's hunks to the next's."}
    Hunk:
      description: Changed lines, with three of context.
      type: object
      required: [old, new, lines]
      properties:
        old: {type: integer, description: "The number of its first line before the change, from 1, or the number that one would have had."}
        new: {type: integer, description: "The same, after the change."}
        lines: {type: array, items: {type: string}, description: "Each begins with a space, `-` or `+`, and keeps its line ending."}

    EvidenceReported:
      description: The counts of one attempt, and what they bring its step and its plan to.
      allOf: [{$ref: '#/components/schemas/Evidence'}]
      type: object
      required: [plan_number, step_id, attempt, of_step, of_plan]
      properties:
        plan_number: {type: integer}
        step_id: {type: string}
        step: {type: integer, description: "Absent if the plan no longer has the step."}
        attempt: {type: integer}
        of_step: {$ref: '#/components/schemas/Evidence'}
        of_plan: {$ref: '#/components/schemas/Evidence'}
    OutsideChanged:
      type: object
      required: [plan_number, files, total]
      properties:
        plan_number: {type: integer}
        files: {type: integer, description: "Since the last report."}
        total: {type: integer, description: "Since planning began."}
    CheckChanged:
      type: object
      required: [from]
      properties:
        from: {type: string}
        to: {type: string, description: "Absent if there is none now."}
