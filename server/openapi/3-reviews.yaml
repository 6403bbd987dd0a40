paths:
  /api/v1/reviews:
    post:
      operationId: openReview
      tags: [Calls]
      summary: Continue a plain review, or begin one
      description: |
        An agent that wants only a verdict. It gets its open review with the same `file` and `title` that no other process holds, or else a new session in Plan Mode.
        If that `review` has this `plan_sha256`, a `verdict` and no `collected_by`, wait for its call. Otherwise any earlier text has been taken back, with its approval:
        submit yours with `exit_plan_mode`. The request may take 5 seconds, while a silent holder is given time to answer.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/OpenReview'}}}
      responses:
        "200":
          description: The review, which the process now holds.
          content: {application/json: {schema: {$ref: '#/components/schemas/OpenedReview'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/holds/{process}:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: process, in: path, required: true, schema: {type: string}}
    put:
      operationId: renewHold
      tags: [Calls]
      summary: Show that a process still waits on a review
      description: The agent. It is refused if another process has taken over.
      responses:
        "200":
          description: The process holds the review.
          content: {application/json: {schema: {$ref: '#/components/schemas/Empty'}}}
      x-errors: [404, 409]
    get:
      operationId: awaitKnock
      tags: [Calls]
      summary: Wait until another process asks for the review
      description: The agent. Whenever this returns, renew the hold at once, or that process takes over.
      parameters: [{$ref: '#/components/parameters/Wait'}]
      responses:
        "200":
          description: A renewal is due.
          content: {application/json: {schema: {$ref: '#/components/schemas/Empty'}}}
      x-errors: [404]
    delete:
      operationId: releaseHold
      tags: [Calls]
      summary: Leave a review to the next process
      description: The agent.
      responses:
        "200":
          description: The process does not hold it.
          content: {application/json: {schema: {$ref: '#/components/schemas/Empty'}}}
      x-errors: [404]
  /api/v1/sessions/{id}/collect:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: collectVerdict
      tags: [Calls]
      summary: Collect the verdict of a plain review
      description: The agent, once its call has closed. One process gets it, and only for the latest text. Act on an approval only if the reply's `review.verdict` is `approved`.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Collect'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]

components:
  schemas:
    OpenReview:
      type: object
      additionalProperties: false
      required: [process, plan_sha256]
      properties:
        process: {type: string, description: "An id that no other process has, which makes a retry harmless. Up to 200 bytes."}
        plan_sha256: {type: string, pattern: '^[0-9a-f]{64}$', description: "Of the text that the process has, in UTF-8."}
        file: {type: string, description: "Stands for the plan's file, in any form of up to 4,096 characters. Without it, only `session_id` continues a review."}
        title: {type: string, description: "The plan's. Up to 200 characters."}
        session_id: {type: string, description: "The review to continue, which takes this `file` and `title`."}
        new: {type: boolean, description: "Continues none, and leaves those with this `file` and `title` to be found only by `session_id`."}
    OpenedReview:
      type: object
      required: [session]
      properties:
        session: {$ref: '#/components/schemas/Session'}
        passed_over: {type: boolean, description: "The review is new only because another process holds the one that it would have continued."}
    Subject:
      description: What a plain review is found by.
      type: object
      properties:
        file: {type: string}
        title: {type: string}
    PlainReview:
      description: Set in a session that `POST /reviews` began. It refuses people's messages, and Cancel once an approval has been collected.
      allOf: [{$ref: '#/components/schemas/Subject'}]
      type: object
      properties:
        tool_call_id: {type: string, description: "That of the agent's latest submission."}
        plan_sha256: {type: string, description: "Of that submission's text, whatever a reviewer has edited."}
        verdict: {$ref: '#/components/schemas/ReviewVerdict'}
        collected_by: {type: string, description: "The process that has the verdict."}
    ReviewVerdict:
      description: Absent once the submission has been taken back. Cancel overrides one that has not been collected.
      type: string
      enum: [pending, approved, rejected, cancelled]
    Stage:
      description: Where the latest plan of a plain review stands, while nothing is asked of a person. `rejected` and `approved` last until the verdict is collected.
      type: string
      enum: [unsubmitted, withdrawn, rejected, approved, sent_back, handed_over]
    Collect:
      type: object
      additionalProperties: false
      required: [tool_call_id, process]
      properties:
        tool_call_id: {type: string}
        process: {type: string}
    VerdictCollected:
      type: object
      required: [tool_call_id, process, verdict]
      properties:
        tool_call_id: {type: string}
        process: {type: string}
        verdict: {$ref: '#/components/schemas/ReviewVerdict'}
