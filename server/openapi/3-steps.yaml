paths:
  /api/v1/sessions/{id}/steps/{number}/accept:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: number, in: path, required: true, schema: {type: integer}}
    post:
      operationId: acceptStep
      tags: [Evidence]
      summary: Complete a failed step on the caller's word
      description: An approver. It gives `wrong_state` unless the plan has stopped at that failure, and the agent `can` accept.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/AttemptSeen'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/steps/{number}/redo:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: number, in: path, required: true, schema: {type: integer}}
    post:
      operationId: redoStep
      tags: [Evidence]
      summary: Start another attempt at the latest step that ran
      description: |
        An editor, who becomes an author of the next revision. The attempt is made on top of the step's changes, and a completed plan runs again.
        It starts at once if `next_step` waits, and otherwise at the next one. It gives `wrong_state` where an undo would, in a cancelled plan, and unless the agent `can` redo.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/Redo'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/steps/{number}/undo:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: number, in: path, required: true, schema: {type: integer}}
    post:
      operationId: undoStep
      tags: [Evidence]
      summary: Ask the runner to take back the latest step that ran
      description: |
        An approver who is not a guest. It ends in the event `step_undone` or `undo_refused`, and until then no step starts.
        It gives `wrong_state` for any other step, while one runs, in Plan Mode, for a step that the approved revision leaves out or rewords,
        for an agent in a terminal that is not waiting in `next_step`, and unless the agent `can` undo.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/AttemptSeen'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/undo:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: reportUndo
      tags: [Evidence]
      summary: Say how far the session's undo has got
      description: |
        The agent's own program. It reports `begun` before it changes a file, and goes on only if that is stored, since Cancel withdraws an undo until then.
        Then it reports `done` or `refused`. Repeating a report does nothing.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UndoReport'}}}
      responses:
        "200":
          description: It is stored.
          content: {application/json: {schema: {$ref: '#/components/schemas/Posted'}}}
      x-errors: [404, 409, 413]

components:
  schemas:
    AttemptSeen:
      description: The attempt that is meant, so that a late request spares a later one.
      type: object
      additionalProperties: false
      properties:
        plan_number: {type: integer}
        attempt: {type: integer}
    StepAccepted:
      type: object
      required: [step, attempt, title]
      properties:
        step: {type: integer}
        attempt: {type: integer}
        title: {type: string}
    Redo:
      type: object
      additionalProperties: false
      properties:
        plan_number: {type: integer}
        attempt: {type: integer}
        feedback: {type: string, description: "What to fix, in up to 10,000 characters. Required unless the step's diff has open comments, or the agent is Runbook, which reads neither."}
    StepReopened:
      type: object
      required: [step, step_id, title, attempt]
      properties:
        step: {type: integer}
        step_id: {type: string}
        title: {type: string}
        attempt: {type: integer, description: "The one before the attempt that is wanted."}
        feedback: {type: string}
    Undo:
      description: A request to take back a step's attempts from `first_attempt` to `last_attempt`, and what has come of it.
      type: object
      required: [asked, by, plan_number, step, title, step_id, first_attempt, last_attempt, status]
      properties:
        asked: {$ref: '#/components/schemas/Moment'}
        by: {$ref: '#/components/schemas/Actor'}
        plan_number: {type: integer}
        step: {type: integer}
        title: {type: string}
        step_id: {type: string}
        first_attempt: {type: integer}
        last_attempt: {type: integer}
        status: {type: string, enum: [waiting, begun, done, refused]}
        reason: {type: string, description: "Why it was refused."}
        paths: {type: array, items: {type: string}, description: "Up to 50 of the files that were in the way."}
        partial: {type: boolean, description: "It was refused after some files had been put back. Otherwise a refusal has changed nothing."}
        kept: {type: string, description: "The folder, on the runner's machine, that holds what was replaced."}
    UndoReport:
      description: "`seq` is the undo's `asked.seq`, and the fields up to `last_attempt` repeat the undo's."
      type: object
      additionalProperties: false
      required: [seq, plan_number, step_id, first_attempt, last_attempt, status]
      properties:
        seq: {type: integer, format: int64}
        plan_number: {type: integer}
        step_id: {type: string}
        first_attempt: {type: integer}
        last_attempt: {type: integer}
        status: {type: string, enum: [begun, done, refused]}
        reason: {type: string, description: "Required with `refused`. Up to 2,000 characters."}
        paths: {type: array, maxItems: 50, items: {type: string}}
        partial: {type: boolean}
        kept: {type: string}
    StepUndone:
      allOf: [{$ref: '#/components/schemas/Undo'}]
      type: object
      required: [plan_status, of_plan]
      properties:
        plan_status: {type: string, enum: [running, cancelled], description: "A cancelled plan only gets its files back."}
        of_plan: {$ref: '#/components/schemas/Evidence'}
