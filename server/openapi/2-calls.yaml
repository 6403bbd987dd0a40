paths:
  /api/v1/sessions/{id}/calls:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: makeCall
      tags: [Calls]
      summary: Make a call
      description: The agent. It returns at once. Posting the same call again returns it as it stands. Up to 32 calls may wait in a session.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewCall'}}}
      responses:
        "200":
          description: The call, pending or resolved.
          content: {application/json: {schema: {$ref: '#/components/schemas/Call'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/calls/{tool_call_id}:
    parameters: [{$ref: '#/components/parameters/Session'}, {$ref: '#/components/parameters/ToolCall'}]
    get:
      operationId: awaitCall
      tags: [Calls]
      summary: Read a call, or wait for it to close
      description: A viewer.
      parameters:
        - {$ref: '#/components/parameters/Wait'}
        - {name: questions, in: query, schema: {type: boolean}, description: "Also returns a pending review as soon as reviewers' questions wait, and with them."}
      responses:
        "200":
          description: The call, once it is not pending or after `wait` seconds.
          content: {application/json: {schema: {$ref: '#/components/schemas/Call'}}}
      x-errors: [404]
    delete:
      operationId: withdrawCall
      tags: [Calls]
      summary: Withdraw a call
      description: The agent.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      responses:
        "200":
          description: The call.
          content: {application/json: {schema: {$ref: '#/components/schemas/Call'}}}
      x-errors: [404, 409]
  /api/v1/sessions/{id}/responses:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: respond
      tags: [Calls]
      summary: Answer a waiting call
      description: An approver. The first valid response wins.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Response'}}}
      responses:
        "200":
          description: The call. Under the second-approver rule, an edit leaves it pending.
          content: {application/json: {schema: {$ref: '#/components/schemas/Call'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/external:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: reportExternal
      tags: [Calls]
      summary: Report what a person answered in the agent's terminal
      description: |
        The agent. A waiting call ends as `cancelled`, never as `resolved`, and a closed one is returned as it stands.
        A plan that was approved there, or reported with `left_plan_mode`, ends as `cancelled` with `external`, and Plan Mode goes off. Any other is left `revising`.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/ExternalReport'}}}
      responses:
        "200":
          description: The call.
          content: {application/json: {schema: {$ref: '#/components/schemas/Call'}}}
      x-errors: [404, 409, 413]

components:
  parameters:
    ToolCall: {name: tool_call_id, in: path, required: true, schema: {type: string}}

  schemas:
    NewCall:
      type: object
      additionalProperties: false
      required: [name, tool_call_id]
      properties:
        name: {$ref: '#/components/schemas/CallName'}
        tool_call_id: {type: string, description: "Chosen by the agent, and unique in the session. Up to 200 bytes."}
        arguments: {description: "Their form goes by `name`."}
        expires_in: {type: number, description: "Seconds, up to a year. Without it the call waits for ever."}
      oneOf:
        - description: Asks for Plan Mode.
          properties: {name: {enum: [enter_plan_mode]}, arguments: {$ref: '#/components/schemas/EnterArguments'}}
        - description: Submits a plan. Withdrawn or expired, it leaves Plan Mode on and the plan `revising`.
          properties: {name: {enum: [exit_plan_mode]}, arguments: {$ref: '#/components/schemas/ExitArguments'}}
        - description: |
            Asks for work, and the server picks the step. In Auto it resolves at once, unless the step has failed.
            Withdrawn or expired, it changes nothing: ask again under a new id.
          properties: {name: {enum: [next_step]}, arguments: {$ref: '#/components/schemas/NextArguments'}}
        - description: Ends the running step, and resolves at once.
          properties: {name: {enum: [finish_step]}, arguments: {$ref: '#/components/schemas/FinishArguments'}}
        - description: Asks a question.
          properties: {name: {enum: [ask_user]}, arguments: {$ref: '#/components/schemas/AskArguments'}}
        - description: |
            Asks for leave to use a tool. It resolves at once if an allowance covers it.
            One that is made during a step is cancelled when that attempt ends.
          properties: {name: {enum: [approve_tool]}, arguments: {$ref: '#/components/schemas/ToolArguments'}}
      example:
        name: exit_plan_mode
        tool_call_id: review-1
        arguments: {plan: "# Sales report\n\n1. Total the orders\n2. Write the report\n"}
    CallName:
      type: string
      x-extensible-enum: [enter_plan_mode, exit_plan_mode, next_step, finish_step, ask_user, approve_tool]
    EnterArguments:
      type: object
      additionalProperties: false
      required: [reason]
      properties:
        reason: {type: string, description: "Up to 2,000 characters."}
    ExitArguments:
      type: object
      additionalProperties: false
      required: [plan]
      properties:
        plan: {type: string, description: "Markdown, of up to 100,000 characters, 500 steps and 16 levels of list."}
        path: {type: string, description: "The file that holds the plan, in up to 4,096 characters."}
        options:
          description: Alternative approaches. With two or more, an approval needs `selected_option`.
          type: array
          maxItems: 3
          items: {$ref: '#/components/schemas/PlanOption'}
    PlanOption:
      type: object
      required: [label]
      properties:
        label: {type: string, description: "Up to 80 characters."}
        description: {type: string, description: "Up to 2,000 characters."}
    NextArguments: {type: object, additionalProperties: false}
    FinishArguments:
      type: object
      additionalProperties: false
      required: [step, status]
      properties:
        step: {type: integer, description: "The running step's number."}
        status: {type: string, enum: [completed, failed]}
        summary: {type: string, description: "Up to 10,000 characters."}
        attempt: {type: integer, description: "The one that `next_step` gave."}
    AskArguments:
      type: object
      additionalProperties: false
      required: [question]
      properties:
        question: {type: string, description: "Up to 4,000 characters."}
        options: {type: array, maxItems: 20, items: {type: string, description: "Up to 500 characters."}}
        allow_multiple: {type: boolean}
    ToolArguments:
      type: object
      additionalProperties: false
      required: [tool, input]
      properties:
        tool: {type: string, description: "Up to 200 characters."}
        input: {$ref: '#/components/schemas/ToolInput'}
        edits:
          description: |
            The files that the tool would change, if that is all it does, relative to the workspace. An allowance of `edits` covers only a request that has these.
            Give them only after checking that each is inside the workspace and behind no link.
          type: array
          maxItems: 1000
          items: {type: string}
    ToolInput:
      description: Up to 512 KiB. Pages show every field, `diff` and `command` in colour and `reason` as a warning.

    Call:
      description: Only a resolved call has a result, and nothing else is approval.
      type: object
      required: [tool_call_id, name, state]
      properties:
        tool_call_id: {type: string}
        name: {$ref: '#/components/schemas/CallName'}
        state: {$ref: '#/components/schemas/CallState'}
        result: {$ref: '#/components/schemas/Result'}
        external: {$ref: '#/components/schemas/Verdict'}
        questions: {type: array, items: {$ref: '#/components/schemas/ReviewerQuestion'}, description: "Those that wait, oldest first, if they were asked for."}
    Verdict:
      description: What an agent says that a person answered in its terminal. It goes on the record, and grants nothing.
      type: object
      properties:
        approved: {type: boolean, description: "Left out when the answer was neither yes nor no, or is not known."}
        feedback: {type: string}
        left_plan_mode: {type: boolean, description: "The person turned Plan Mode off there, whatever they made of the plan."}
    ExternalReport:
      type: object
      additionalProperties: false
      required: [tool_call_id]
      properties:
        tool_call_id: {type: string}
        approved: {type: boolean}
        feedback: {type: string, description: "Up to 10,000 characters."}
        left_plan_mode: {type: boolean, description: "The person turned Plan Mode off there, whatever they made of the plan."}
        plan:
          description: |
            Under an id that no call has, it records a text that never reached review, withdrawing any waiting review
            and ending any running plan. Under any other id it is ignored.
          type: string
        path: {type: string}
    CallState:
      type: string
      enum: [pending, resolved, cancelled, expired]
    Result:
      description: |
        | Call | Fields |
        |---|---|
        | `enter_plan_mode` | `entered`, `message` |
        | `exit_plan_mode` | `exited`, `message`; perhaps `plan`, `execution`, `feedback`, `edited`, `selected_option`, `warnings` |
        | `next_step` | `action`: `execute` (with `step`, `attempt`; perhaps `failure`, `feedback`, `redo`, `undone`), `skip` or `accept` (with `step`; ask again), `undo` (answer the session's `undo`, then ask again), `revise` (with `feedback`), `cancel` or `done` |
        | `finish_step` | none |
        | `ask_user` | `answers` |
        | `approve_tool` | `approved`; perhaps `feedback`, `allowance` |

        A stored result is history. After a restart, do not run a step because an old `next_step` says `execute`: interrupt it.
      type: object
      properties:
        entered: {type: boolean}
        exited: {type: boolean, description: "Whether the plan was approved."}
        approved: {type: boolean}
        message: {type: string, description: "The outcome, in words for a model."}
        plan: {type: string, description: "The text to carry out, with any edits."}
        execution: {$ref: '#/components/schemas/Execution'}
        selected_option: {type: string}
        action: {type: string, enum: [execute, skip, accept, undo, revise, cancel, done], description: "An agent is given a later release's action only if it has declared that it can."}
        step: {$ref: '#/components/schemas/Step'}
        attempt: {type: integer}
        failure: {type: string, description: "With a retry, the summary of the attempt that failed."}
        redo: {type: boolean, description: "A person wants this attempt made on top of the last, as `feedback` says."}
        undone: {type: boolean, description: "The last attempt's changes were taken back."}
        feedback: {type: string, description: "What the reviewer wrote, and then their edits and the open comments in words."}
        edited: {type: boolean, description: "The plan was sent back with edits. `feedback` has them as a unified diff, or has the whole text if a diff of over 10,000 characters would be longer."}
        comments: {type: array, items: {$ref: '#/components/schemas/Comment'}, description: "Those that were open when a plan was decided or revised. With `execute`, those on diffs that had not been sent."}
        answers: {type: array, items: {type: string}}
        allowance: {type: string, description: "The `tool_call_id` of the allowance that answered a tool request."}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}, description: "Those of the revision that was decided."}

    Response:
      type: object
      additionalProperties: false
      required: [name, payload]
      properties:
        name: {type: string, description: "The `response_event` of the waiting call."}
        payload: {description: "Its form goes by `name`."}
      oneOf:
        - description: Answers `enter_plan_mode`.
          properties: {name: {enum: [enter_plan_mode_response]}, payload: {$ref: '#/components/schemas/EnterResponse'}}
        - description: Answers `exit_plan_mode`.
          properties: {name: {enum: [exit_plan_mode_response]}, payload: {$ref: '#/components/schemas/ExitResponse'}}
        - description: Answers `next_step`.
          properties: {name: {enum: [confirm_step_response]}, payload: {$ref: '#/components/schemas/StepResponse'}}
        - description: Answers `ask_user`.
          properties: {name: {enum: [ask_user_response]}, payload: {$ref: '#/components/schemas/AskResponse'}}
        - description: Answers `approve_tool`.
          properties: {name: {enum: [approve_tool_response]}, payload: {$ref: '#/components/schemas/ToolResponse'}}
      example:
        name: exit_plan_mode_response
        payload: {session_id: SESSION, tool_call_id: review-1, approved: true, execution: manual}
    CallRef:
      type: object
      required: [session_id, tool_call_id]
      properties:
        session_id: {type: string}
        tool_call_id: {type: string}
    EnterResponse:
      allOf: [{$ref: '#/components/schemas/CallRef'}]
      type: object
      required: [approved]
      properties:
        approved: {type: boolean}
    ExitResponse:
      allOf: [{$ref: '#/components/schemas/CallRef'}]
      description: Only an approval may have `execution`, `selected_option`, `pause_on_drift` or `check`.
      type: object
      required: [approved]
      properties:
        approved: {type: boolean}
        feedback: {type: string, description: "Up to 10,000 characters."}
        execution: {$ref: '#/components/schemas/Execution'}
        plan: {type: string, description: "The plan with the reviewer's edits, in up to 100,000 characters. It needs the role `editor`. An approval runs this text. Otherwise the agent gets the edits with the feedback, and Runbook submits the text."}
        edits: {type: string, readOnly: true, description: "In the log, the unified diff from the revision to a `plan` that it was sent back with."}
        draft: {$ref: '#/components/schemas/Draft'}
        selected_option: {type: string, description: "The label of an approach."}
        pause_on_drift: {type: boolean, description: "Auto becomes Manual after a step that changed a file which the plan does not name, or that was not tracked, or overlapped."}
        check:
          description: |
            A command of up to 2,000 characters that must pass after each step, beside the agent's own. Left out, it is the waiting call's `check`, and empty it removes that.
            Changing it needs the role `editor`, and is an edit under the second-approver rule.
          type: string
        revision: {type: integer, description: "The one that was read. Under the second-approver rule, approving a person's edit needs it."}
        comments_seen:
          description: |
            The plan's `commented` as it was read, or 0. An approval should send it, and is then refused if the comments have changed since.
            Under the second-approver rule, approving with comments open needs it.
          type: integer
          format: int64
    StepResponse:
      allOf: [{$ref: '#/components/schemas/CallRef'}]
      type: object
      required: [action]
      properties:
        action:
          description: "`execute` also retries a failed step, and `execute_auto` goes on in Auto."
          type: string
          enum: [execute, execute_auto, skip, revise, cancel]
        feedback: {type: string, description: "With `revise`, which needs it unless a comment is open. Up to 10,000 characters."}
        draft: {$ref: '#/components/schemas/Draft'}
    Draft:
      description: In the log, the digest of a text that a person gave Runbook. A revision with that text is credited to them.
      type: string
      readOnly: true
    AskResponse:
      allOf: [{$ref: '#/components/schemas/CallRef'}]
      type: object
      required: [answers]
      properties:
        answers: {type: array, items: {type: string, description: "Up to 10,000 characters."}}
    ToolResponse:
      allOf: [{$ref: '#/components/schemas/CallRef'}]
      type: object
      required: [approved]
      properties:
        approved: {type: boolean}
        feedback: {type: string, description: "Up to 10,000 characters."}
        allow: {$ref: '#/components/schemas/Allow'}
