paths:
  /api/v1/search:
    get:
      operationId: search
      tags: [Sessions]
      summary: Search sessions and plans
      description: Anyone signed in, among the sessions that they may see now, archived ones included. A request stops after 512 sessions or about 16 MiB of plans, and later pages can miss a session that becomes active meanwhile.
      parameters:
        - {name: q, in: query, description: "Up to 200 characters in 12 words, all in the title or one revision. Those between quotation marks must stand together, whatever line ends, bold or code lie between. Case and width do not matter.", schema: {type: string}}
        - {name: status, in: query, schema: {type: string, enum: [in_review, revising, running, completed, cancelled, external, no_plan, archived]}}
        - {name: person, in: query, description: "The id, or part of the name, of the owner or of a revision's author, writer or decider.", schema: {type: string}}
        - {name: limit, in: query, description: "Cut to 100.", schema: {type: integer, minimum: 1, default: 20}}
        - {$ref: '#/components/parameters/Cursor'}
      responses:
        "200":
          description: Plans, from the most recently active session backwards.
          content: {application/json: {schema: {$ref: '#/components/schemas/Found'}}}
  /api/v1/sessions/{id}/record/{plan}:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: plan, in: path, required: true, description: "The plan's number in the session, from 1.", schema: {type: integer}}
    get:
      operationId: getRecord
      tags: [Sessions]
      summary: Read the whole story of one plan
      description: A viewer. It reads up to 64 MiB of log, and says if that left it partial. It names up to 500 changed files, and as many outside any step.
      responses:
        "200":
          description: The record.
          content: {application/json: {schema: {$ref: '#/components/schemas/Record'}}}
      x-errors: [404]
  /api/v1/sessions/{id}/pull-request.md:
    parameters: [{$ref: '#/components/parameters/Session'}]
    get:
      operationId: getPullRequest
      tags: [Evidence]
      summary: Download the text of a pull request, for `gh pr create --body-file`
      description: |
        A viewer. It gives the plan, who approved which revision, the checks, and what departed from the plan.
        It is `wrong_state` until the plan has ended, and if none of its steps ran.
      parameters: [{$ref: '#/components/parameters/DiffPlan'}]
      responses:
        "200":
          description: GitHub's Markdown, of at most 60,000 bytes. Its first line is the title.
          content: {text/markdown: {}}
      x-errors: [404, 409]

components:
  schemas:
    Standing:
      description: "`external`: decided in the agent's terminal. `unknown`: an earlier plan whose log is too long to read to its end."
      type: string
      enum: [in_review, revising, running, completed, cancelled, external, no_plan, unknown]
    Found:
      type: object
      required: [results]
      properties:
        results: {type: array, items: {$ref: '#/components/schemas/Hit'}}
        next_cursor: {type: string, description: "Absent once everything has been looked at."}
        incomplete: {type: boolean, description: "The request's work ran out before the page was full. Go on from `next_cursor`."}
    Hit:
      type: object
      required: [session_id, title, owner, at, status]
      properties:
        session_id: {type: string}
        title: {type: string}
        owner: {type: string, description: "A name."}
        archived: {type: boolean}
        plan_number: {type: integer, description: "Absent for a session with no plan."}
        revision: {type: integer, description: "The latest that matches."}
        earlier: {type: boolean, description: "The session has a later revision, or a later plan."}
        at: {type: string, format: date-time, description: "When that revision, or else the session, was made."}
        status: {$ref: '#/components/schemas/Standing'}
        stage: {$ref: '#/components/schemas/Stage'}
        snippet:
          description: Plain text. `match` is empty if the words were only in the title.
          type: object
          required: [before, match, after]
          properties: {before: {type: string}, match: {type: string}, after: {type: string}}
    Record:
      description: "`diff` sums up the plan's attempts that were not undone, and is absent if none was tracked. `check` is that of the last one, unless it was undone."
      type: object
      required: [session_id, title, plan_number, plans, status, revisions, timeline, steps, comments]
      properties:
        session_id: {type: string}
        title: {type: string}
        plan_number: {type: integer}
        plans: {type: integer, description: "How many the session has."}
        status: {$ref: '#/components/schemas/Standing'}
        stage: {$ref: '#/components/schemas/Stage'}
        ended_at: {type: string, format: date-time}
        partial: {type: boolean, description: "The timeline, attempts and comments stop short. The transcript has the rest."}
        runner_kind: {type: string, description: "Absent if the session was not started on a runner."}
        workspace: {$ref: '#/components/schemas/Workspace'}
        diff: {$ref: '#/components/schemas/DiffCounts'}
        untracked: {type: string, description: "Why some or all of the changes are not known."}
        overlapped: {type: boolean, description: "Another session ran a step in the same folder meanwhile."}
        late: {type: boolean, description: "A diff was taken when the agent came back, and may hold later edits."}
        check: {$ref: '#/components/schemas/Check'}
        files: {type: array, maxItems: 500, description: "Unplanned files come first.", items: {$ref: '#/components/schemas/ChangedFile'}}
        files_omitted: {type: integer, description: "How many more the plan's diff has."}
        outside: {type: array, maxItems: 500, description: "What changed outside any step.", items: {$ref: '#/components/schemas/ChangedFile'}}
        outside_omitted: {type: integer}
        revisions: {type: array, items: {$ref: '#/components/schemas/PlanFact'}}
        timeline: {type: array, items: {$ref: '#/components/schemas/RecordEntry'}}
        steps: {type: array, items: {$ref: '#/components/schemas/RecordStep'}}
        comments: {type: array, items: {$ref: '#/components/schemas/Comment'}}
    RecordEntry:
      type: object
      required: [seq, at, by, deed, revision]
      properties:
        seq: {type: integer, format: int64}
        at: {type: string, format: date-time}
        by: {$ref: '#/components/schemas/Actor'}
        deed:
          type: string
          x-extensible-enum: [proposed, edited, approved, rejected, withdrew, expired, external, execute, execute_auto, skip, accept, revise, paused, interrupted, cancelled, allowed_tool, denied_tool, granted_allowance, revoked_allowance, answered, asked_agent, answered_reviewer, undo, redo, requested_review, withdrew_request]
        revision: {type: integer}
        step: {type: integer, description: "A number in that revision. A pause has one if that step's drift caused it."}
        allow: {$ref: '#/components/schemas/Allow'}
        subject: {type: string, description: "The step's title, the tool and the start of its input, an allowed command, the question, the chosen approach, or the person who was asked to review."}
        execution: {$ref: '#/components/schemas/Execution'}
        note: {type: string, description: "The feedback, a redo's note, a reviewer's question, the answer, or the findings that caused a pause."}
        edits: {type: string, description: "The unified diff of the edits that a revision was sent back with."}
        written_by: {$ref: '#/components/schemas/Writer'}
        external: {$ref: '#/components/schemas/Verdict'}
        undo: {$ref: '#/components/schemas/Undo'}
    RecordStep:
      description: "`diff` sums up the step's attempts that were not undone, once the last of them has been reported."
      type: object
      required: [id, number, title, status, attempts]
      properties:
        id: {type: string}
        number: {type: integer}
        title: {type: string}
        status: {type: string, enum: [pending, running, completed, failed, skipped, cancelled]}
        dropped: {type: boolean, description: "It was tried, and the last revision leaves it out."}
        attempts: {type: array, items: {$ref: '#/components/schemas/Attempt'}}
        diff: {$ref: '#/components/schemas/DiffCounts'}
        untracked: {type: string, description: "Why some or all of the changes are not known."}
        overlapped: {type: boolean, description: "Another session ran a step in the same folder meanwhile."}
        late: {type: boolean, description: "A diff was taken when the agent came back, and may hold later edits."}
        check: {$ref: '#/components/schemas/Check'}
        accepted_by: {$ref: '#/components/schemas/Actor'}
        ran_in: {type: string, description: "The id of the session that completed it and has its attempts, if that is another."}
    Attempt:
      type: object
      required: [number, revision, status, started_at, duration_ms]
      properties:
        number: {type: integer}
        revision: {type: integer}
        status: {type: string, enum: [running, completed, failed, cancelled]}
        interrupted: {type: boolean}
        summary: {type: string}
        started_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        duration_ms: {type: integer, format: int64, description: "0 until it has ended."}
        undone_by: {$ref: '#/components/schemas/Actor'}
        partly_undone: {type: boolean, description: "An undo put back only some of its files. The totals still count it."}
        diff: {$ref: '#/components/schemas/DiffCounts'}
        untracked: {type: string, description: "Why some or all of the changes are not known."}
        overlapped: {type: boolean, description: "Another session ran a step in the same folder meanwhile."}
        late: {type: boolean, description: "A diff was taken when the agent came back, and may hold later edits."}
        check: {$ref: '#/components/schemas/Check'}
