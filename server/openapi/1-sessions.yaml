paths:
  /api/v1/sessions:
    post:
      operationId: createSession
      tags: [Sessions]
      summary: Start a session
      description: |
        A person or an agent.

        With `from_session`, an owner of that session hands what is left of its latest plan to `runner_id`. The plan is cancelled there, and is
        in review here at once, as the call `received-plan`, which no agent made. Its completed steps stay completed, and all others are pending.
        The members, the team's role, the second-approver rule, the authors, the required check and the open comments carry over. Links do not, and no files are copied.

        A plan is handed over once, unless the new session is deleted. The same person's request for the same runner returns the same session, and finishes
        one that was cut short. Any other gives `wrong_state`, as does a plan with no step left, or one whose undo has begun on an agent that is still there.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/NewSession'}}}
      responses:
        "201":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
    get:
      operationId: listSessions
      tags: [Sessions]
      summary: List sessions, the latest first
      description: A person or an agent.
      parameters:
        - {$ref: '#/components/parameters/Brief'}
        - {$ref: '#/components/parameters/Cursor'}
        - {name: limit, in: query, description: "Cut to 200.", schema: {type: integer, minimum: 1, default: 50}}
        - name: archived
          in: query
          description: Lists a person's archived sessions, which are otherwise left out. An agent has one list of all.
          schema: {type: boolean, default: false}
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sessions'}}}
  /api/v1/sessions/{id}:
    parameters: [{$ref: '#/components/parameters/Session'}]
    get:
      operationId: getSession
      tags: [Sessions]
      summary: Read a session
      description: A viewer.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      responses:
        "200":
          description: The session as it stands.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [400, 404]
    patch:
      operationId: renameSession
      tags: [Sessions]
      summary: Rename a session
      description: An owner. The title that it has already changes nothing.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Rename'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 413]
    delete:
      operationId: deleteSession
      tags: [Sessions]
      summary: Cancel a session and erase it
      description: An owner. From then on its routes, held ones too, give `not_found`.
      responses:
        "204": {description: It is deleted.}
      x-errors: [404]
  /api/v1/sessions/{id}/archive:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: archiveSession
      tags: [Sessions]
      summary: Archive a session
      description: An owner. One that is still at work gives `wrong_state`.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/unarchive:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: unarchiveSession
      tags: [Sessions]
      summary: Bring a session back from the archive
      description: An owner. A message or a waiting call also unarchives.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 413]
  /api/v1/sessions/{id}/messages:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: sendMessage
      tags: [Sessions]
      summary: Write to the agent
      description: An editor, or the agent on its user's behalf. Up to 200 people may write between two approvals.
      parameters: [{$ref: '#/components/parameters/Generation'}, {$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewMessage'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/pause:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: pausePlan
      tags: [Sessions]
      summary: Turn Auto into Manual from the next step
      description: An approver.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/cancel:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: cancelSession
      tags: [Sessions]
      summary: Cancel waiting calls, the running step and the plan
      description: An approver, or the agent.
      parameters: [{$ref: '#/components/parameters/Generation'}, {$ref: '#/components/parameters/Brief'}]
      requestBody:
        content: {application/json: {schema: {$ref: '#/components/schemas/Cancel'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/interrupt:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: interruptStep
      tags: [Sessions]
      summary: Fail the running step as interrupted
      description: An approver, or the agent.
      parameters: [{$ref: '#/components/parameters/Generation'}, {$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Interrupt'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/inbox:
    get:
      operationId: listWaiting
      tags: [Sessions]
      summary: List the calls that the caller may answer, oldest first, and their unread threads
      description: A person.
      parameters:
        - {name: limit, in: query, description: "Of sessions, cut to 200.", schema: {type: integer, minimum: 1, default: 50}}
      responses:
        "200":
          description: The calls, by session.
          content: {application/json: {schema: {$ref: '#/components/schemas/WaitingList'}}}

components:
  parameters:
    Session: {name: id, in: path, required: true, description: "The session's id.", schema: {type: string}}

  schemas:
    NewSession:
      type: object
      additionalProperties: false
      properties:
        id: {type: string, description: "Makes a retry harmless, and is not the session's id. Up to 200 bytes."}
        title: {type: string, description: "Up to 200 characters. Control characters, and those that change the direction of text, are dropped."}
        runner_id: {type: string, description: "The runner to start it on."}
        plan_mode: {type: boolean, description: "Starts it in Plan Mode."}
        text: {type: string, description: "The first message, of up to 200,000 characters."}
        terminal:
          description: The agent's name, when a person drives it from its own terminal. For agents only, and not with `runner_id`.
          type: string
        from_session: {type: string, description: "The session whose plan this one takes over. It needs `runner_id`, and goes without `text` and `terminal`. `title` is that session's unless given."}
    Rename:
      type: object
      additionalProperties: false
      required: [title]
      properties:
        title: {type: string, description: "1 to 200 characters. Each run of white space becomes one space. Control characters, and those that change the direction of text, are refused."}
    NewMessage:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        id: {type: string, description: "Makes a retry harmless. Up to 200 bytes."}
        text: {type: string, description: "Up to 200,000 characters."}
        plan_mode: {type: boolean, description: "`true` enters Plan Mode. A message never leaves it."}
    Cancel:
      type: object
      additionalProperties: false
      properties:
        plan_number: {type: integer, description: "The plan that is meant, or 0 if there is none yet, so that a late request spares a later one. Any number but the latest plan's is 409 wrong_state."}
    Interrupt:
      type: object
      additionalProperties: false
      required: [step]
      properties:
        step: {type: integer, description: "The running step's number."}
        attempt: {type: integer, description: "The attempt that is meant, so that a late request spares a later one."}
    Sessions:
      type: object
      required: [sessions]
      properties:
        sessions: {type: array, items: {$ref: '#/components/schemas/Session'}}
        next_cursor: {type: string, description: "Left out of the last page."}
    Session:
      type: object
      required: [id, title, url, seq, plan_mode, pending, plan, turn, created_at, updated_at]
      properties:
        id: {type: string}
        title: {type: string}
        url: {type: string, description: "Its page."}
        seq: {type: integer, format: int64, description: "The head of its log."}
        plan_mode: {type: boolean}
        pending:
          description: The event of each waiting call, oldest first.
          type: array
          items: {$ref: '#/components/schemas/Event'}
        plan: {$ref: '#/components/schemas/Plan'}
        turn: {$ref: '#/components/schemas/Turn'}
        runner_id: {type: string}
        terminal: {type: string, description: "Names an agent that is driven from a terminal. People's messages then give `wrong_state`."}
        workspace: {$ref: '#/components/schemas/Workspace'}
        can: {$ref: '#/components/schemas/Abilities'}
        questions: {type: array, items: {$ref: '#/components/schemas/ReviewerQuestion'}, description: "Those that wait for the agent, oldest first."}
        undo: {$ref: '#/components/schemas/Undo'}
        origin: {$ref: '#/components/schemas/Origin'}
        transfer: {$ref: '#/components/schemas/Transfer'}
        review: {$ref: '#/components/schemas/PlainReview'}
        review_requests: {type: array, items: {$ref: '#/components/schemas/ReviewRequest'}, description: "For the latest plan or the next, oldest first."}
        decided: {type: array, items: {$ref: '#/components/schemas/Decided'}, description: "Each person's last verdict on the latest plan, newest first, for up to 20 people."}
        archived: {type: boolean}
        created_at: {type: string, format: date-time}
        updated_at: {type: string, format: date-time, description: "An agent's routine activity does not move it."}
        tokens: {$ref: '#/components/schemas/Tokens'}
    Turn:
      description: The turn is open while `message` is above `handled`, or `resumed` is given.
      type: object
      required: [id]
      properties:
        id: {type: string, description: "Names the latest message."}
        message: {type: integer, format: int64, description: "The seq of the latest message, or of the `plan_received` that stands in for the first."}
        handled: {type: integer, format: int64, description: "The seq of the last message that the agent is done with, or that was cancelled."}
        cancelled: {type: boolean, description: "Holds from a Cancel until the next message or plan."}
        resumed: {type: integer, format: int64, description: "The seq of an undo, redo or transfer that gave a runner a plan to go on with, until it is done with that plan."}
    Tokens:
      description: The sum of the session's `token_usage` events.
      type: object
      required: [input, output]
      properties:
        input: {type: integer, format: int64}
        output: {type: integer, format: int64}
        cache_read: {type: integer, format: int64}
        cache_write: {type: integer, format: int64}
    Plan:
      description: The latest plan, which may have ended. It is `null` before the first. Its evidence is that of all its attempts.
      nullable: true
      type: object
      required: [number, revision, status, steps, text]
      properties:
        number: {type: integer, description: "Counts the session's plans."}
        revision: {type: integer, description: "Counts this plan's revisions."}
        status: {$ref: '#/components/schemas/PlanStatus'}
        execution: {$ref: '#/components/schemas/Execution'}
        selected_option: {type: string}
        pause_on_drift: {type: boolean}
        required_check: {type: string, description: "The command that must pass after each step."}
        diff: {$ref: '#/components/schemas/DiffCounts'}
        check: {$ref: '#/components/schemas/Check'}
        untracked: {type: string}
        overlapped: {type: boolean}
        late: {type: boolean}
        allowances: {type: array, items: {$ref: '#/components/schemas/Allowance'}, description: "Oldest first. There are none unless the plan is running."}
        external: {type: boolean, description: "Marks a cancelled plan that the agent says was approved, or left behind, in its terminal."}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}}
        text: {type: string, description: "Markdown."}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}, description: "Those of the revision. Absent if there are none."}
        files: {$ref: '#/components/schemas/Attachments'}
        comments: {type: array, items: {$ref: '#/components/schemas/Comment'}, description: "Oldest first."}
        commented: {type: integer, format: int64, description: "The seq at which the comments last changed."}
    Warning:
      description: |
        Where the steps may not be what the plan's author meant. A warning never refuses a plan.

        | Code | Means |
        |---|---|
        | `one_step` | a plan with sections was read as one step |
        | `left_out` | a numbered heading, or a block that Runbook would run, is in no step |
        | `repeats` | a pending step is a completed one retitled, or a skipped one |
        | `shell_state` | in Runbook, a block counts on the folder or the variables of an earlier block's shell |
        | `placeholder` | in Runbook, a block has a blank that nobody filled in |
        | `prompt` | in Runbook, a block was copied with a shell's prompt |
        | `syntax` | in Runbook, a block does not parse |
        | `rollback` | in Runbook, a block is meant only for when things go wrong |
      type: object
      required: [code, message]
      properties:
        code: {type: string, x-extensible-enum: [one_step, left_out, repeats, shell_state, placeholder, prompt, syntax, rollback]}
        message: {type: string, description: "Plain text that says what is wrong, and how to mend the plan."}
        step: {type: integer, description: "The number of the step that it is about, if it is about one."}
    PlanStatus:
      type: string
      x-extensible-enum: [in_review, revising, running, completed, cancelled]
    Execution:
      description: In `manual` a person confirms each step. In `auto` only a step that has failed waits.
      type: string
      enum: [manual, auto]
    Step:
      description: Its evidence is that of its attempts together, once the last has been reported.
      allOf: [{$ref: '#/components/schemas/Evidence'}]
      type: object
      required: [id, number, title, body, status]
      properties:
        id: {type: string, description: "Unique in the session. It follows the step through revisions for as long as its title stays."}
        number: {type: integer, description: "From 1. It changes as steps come and go."}
        title: {type: string}
        body: {type: string, description: "Markdown."}
        status: {type: string, x-extensible-enum: [pending, running, completed, failed, skipped, cancelled]}
        source:
          description: Where the step stands in the plan's text. Left out for a completed step that the revision omits.
          type: object
          required: [start, end]
          properties:
            start: {type: integer}
            end: {type: integer}
        differs: {type: boolean, description: "The revision repeats this completed step with other text. `body` is what ran."}
        attempt: {type: integer, description: "How often it has been started."}
        summary: {type: string, description: "What the agent said of the last attempt."}
        interrupted: {type: boolean, description: "The attempt failed with an outcome that nobody knows."}
        stopped_by: {$ref: '#/components/schemas/Actor'}
        accepted_by: {$ref: '#/components/schemas/Actor'}
        undone_by: {$ref: '#/components/schemas/Actor'}
        ran_in: {type: string, description: "The id of the session that completed it, if that is another. Its evidence is there, and it cannot be undone here."}
        leftover: {type: string, description: "How another session left the step, if it was begun there and not seen through."}
        started: {$ref: '#/components/schemas/Moment'}
        ended: {$ref: '#/components/schemas/Moment'}
    Moment:
      description: A place in the log. Two of them bound a step's last attempt.
      type: object
      required: [seq, at]
      properties:
        seq: {type: integer, format: int64}
        at: {type: string, format: date-time}
    WaitingList:
      type: object
      required: [waiting, sessions]
      properties:
        waiting: {type: integer, description: "Counts all sessions that wait for the caller, also those past `limit`."}
        sessions:
          type: array
          items:
            type: object
            required: [id, title, calls]
            properties:
              id: {type: string}
              title: {type: string}
              calls: {type: array, items: {$ref: '#/components/schemas/WaitingCall'}}
              repository: {type: string, description: "A short name, such as `group/name`, or that of the folder."}
              review_request: {$ref: '#/components/schemas/ReviewRequest'}
              sent_back: {type: string, format: date-time, description: "Since when the caller has been due to write a Runbook plan's next revision. Then `calls` is empty."}
        unread: {type: array, description: "Up to 50, the latest first. Absent if there are none.", items: {$ref: '#/components/schemas/UnreadThread'}}
    WaitingCall:
      description: What it asks in full is in its session's `pending`.
      type: object
      required: [tool_call_id, name, summary, url, since]
      properties:
        tool_call_id: {type: string}
        name: {$ref: '#/components/schemas/CallName'}
        summary: {type: string}
        url: {type: string, description: "Its place on the session's page."}
        since: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
