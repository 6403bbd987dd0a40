components:
  schemas:
    Event:
      description: |
        These are today's events. One of a later release has the same fields and another `name`: skip it before validating.
        No alternative stands for it, since a generated client could then tell no payload by its name.
      type: object
      required: [seq, at, type, name, actor, payload]
      properties:
        seq: {type: integer, format: int64, description: "Counts from 1, without gaps."}
        at: {type: string, format: date-time}
        type: {type: string, x-extensible-enum: [custom, activity]}
        name: {type: string}
        actor: {$ref: '#/components/schemas/Actor'}
        payload: {description: "Its form goes by `name`."}
        id: {type: string, description: "The key under which a message or a batch of activity was sent."}
      oneOf:
        # Posted by the agent.
        - description: The agent spoke.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [assistant_message]}, payload: {$ref: '#/components/schemas/AssistantMessage'}}
        - description: The agent used a tool.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [tool_started, tool_completed]}, payload: {$ref: '#/components/schemas/ToolUse'}}
        - description: A step wrote output.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [step_output]}, payload: {$ref: '#/components/schemas/StepOutput'}}
        - description: The agent has nothing more to do.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [turn_ended]}, payload: {$ref: '#/components/schemas/TurnEnded'}}
        - description: What one reply of a model cost.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [token_usage]}, payload: {$ref: '#/components/schemas/TokenUsage'}}
        - description: What the agent needs to resume.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [provider_state]}, payload: {$ref: '#/components/schemas/ProviderState'}}

        # Evidence.
        - description: The agent said where it works, and what it can do.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [setup_declared]}, payload: {$ref: '#/components/schemas/SetupDeclared'}}
        - description: The agent sent the files that go with its next revision.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [files_attached]}, payload: {$ref: '#/components/schemas/FilesAttached'}}
        - description: An attempt was reported.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [evidence_reported]}, payload: {$ref: '#/components/schemas/EvidenceReported'}}
        - description: Files changed outside any step.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [outside_changed]}, payload: {$ref: '#/components/schemas/OutsideChanged'}}
        - description: The agent's own check was changed or dropped while a plan ran. Auto then pauses.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [check_changed]}, payload: {$ref: '#/components/schemas/CheckChanged'}}
        - description: A person completed a failed step on their own word.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [step_accepted]}, payload: {$ref: '#/components/schemas/StepAccepted'}}
        - description: A person wants another attempt at the latest step that ran.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [step_reopened]}, payload: {$ref: '#/components/schemas/StepReopened'}}
        - description: A person asked for an undo, the runner began it, or it was refused or withdrawn.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [undo_requested, undo_begun, undo_refused]}, payload: {$ref: '#/components/schemas/Undo'}}
        - description: A step's files are as they were before it, and it is pending.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [step_undone]}, payload: {$ref: '#/components/schemas/StepUndone'}}

        # Allowances.
        - description: A person allowed like requests for the rest of the revision, or took that back.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [allowance_granted, allowance_revoked]}, payload: {$ref: '#/components/schemas/Allowance'}}
        - description: An allowance answered a tool request, so nobody was asked.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [tool_allowed]}, payload: {$ref: '#/components/schemas/ToolAllowed'}}

        # Another agent.
        - description: An owner began to hand the plan, which is cancelled, to another session.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [transfer_begun]}, payload: {$ref: '#/components/schemas/TransferBegun'}}
        - description: That session was created.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [plan_transferred]}, payload: {$ref: '#/components/schemas/Transfer'}}
        - description: This session was handed a plan, whose review follows.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [plan_received]}, payload: {$ref: '#/components/schemas/PlanReceived'}}

        # A plain review.
        - description: The review was continued under another file or title, or a new review took its file.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [subject_changed]}, payload: {$ref: '#/components/schemas/Subject'}}
        - description: A process collected the verdict.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [verdict_collected]}, payload: {$ref: '#/components/schemas/VerdictCollected'}}

        # Comments.
        - description: A person commented on the plan.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [comment_added]}, payload: {$ref: '#/components/schemas/CommentAdded'}}
        - description: A person replied to a comment, resolved it or reopened it, or the agent answered on it.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [comment_replied, comment_resolved, comment_reopened]}, payload: {$ref: '#/components/schemas/CommentChanged'}}
        - description: A reviewer asked the agent a question.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [question_asked]}, payload: {$ref: '#/components/schemas/QuestionAsked'}}
        - description: A reviewer's question got its answer, or will get none.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [question_answered, question_dropped]}, payload: {$ref: '#/components/schemas/QuestionClosed'}}
        - description: The open comments followed their text into a new revision.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [comments_moved]}, payload: {$ref: '#/components/schemas/CommentsMoved'}}

        # Waiting calls.
        - description: The agent asks for Plan Mode.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [enter_plan_mode]}, payload: {$ref: '#/components/schemas/EnterPrompt'}}
        - description: A plan waits. Under the second-approver rule, an edit logs it again under the same id.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [exit_plan_mode]}, payload: {$ref: '#/components/schemas/ExitPrompt'}}
        - description: A `next_step` waits.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [confirm_step]}, payload: {$ref: '#/components/schemas/StepPrompt'}}
        - description: A question waits.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [ask_user]}, payload: {$ref: '#/components/schemas/AskPrompt'}}
        - description: The use of a tool waits.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [approve_tool]}, payload: {$ref: '#/components/schemas/ToolPrompt'}}

        # Accepted responses, and the ends of calls.
        - description: A person answered `enter_plan_mode`.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [enter_plan_mode_response]}, payload: {$ref: '#/components/schemas/EnterResponse'}}
        - description: A person reviewed a plan.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [exit_plan_mode_response]}, payload: {$ref: '#/components/schemas/ExitResponse'}}
        - description: A person answered `next_step`.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [confirm_step_response]}, payload: {$ref: '#/components/schemas/StepResponse'}}
        - description: A person answered a question.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [ask_user_response]}, payload: {$ref: '#/components/schemas/AskResponse'}}
        - description: A person answered `approve_tool`.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [approve_tool_response]}, payload: {$ref: '#/components/schemas/ToolResponse'}}
        - description: A call ended. `call_resolved` is for one that never waited.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [call_closed, call_resolved]}, payload: {$ref: '#/components/schemas/CallClosed'}}

        # The plan.
        - description: Plan Mode went on or off.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [plan_mode_entered, plan_mode_exited]}, payload: {$ref: '#/components/schemas/ModeChanged'}}
        - description: The plan or a step changed. Stop work when `status` is `cancelled`, unless that comes of your own report to `/external`.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [plan_progress]}, payload: {$ref: '#/components/schemas/Progress'}}
        - description: A plan was approved with edits.
          required: [payload]
          properties: {type: {enum: [custom]}, name: {enum: [plan_edited]}, payload: {$ref: '#/components/schemas/PlanEdited'}}

        # The session.
        - description: The first event.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [session_created]}, payload: {$ref: '#/components/schemas/SessionCreated'}}
        - description: An owner gave the session another title.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [session_renamed]}, payload: {$ref: '#/components/schemas/SessionRenamed'}}
        - description: Someone wrote to the agent.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [user_message]}, payload: {$ref: '#/components/schemas/UserMessage'}}
        - description: Someone cancelled.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [turn_cancelled]}, payload: {$ref: '#/components/schemas/Empty'}}
        - description: A runner took the session up.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [runner_claimed]}, payload: {$ref: '#/components/schemas/RunnerClaimed'}}
        - description: The session was put away, brought back or deleted.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [session_archived, session_unarchived, session_deleted]}, payload: {$ref: '#/components/schemas/Empty'}}

        # Sharing.
        - description: A member's role changed. An empty role is a removal.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [member_set]}, payload: {$ref: '#/components/schemas/Member'}}
        - description: The role of everyone with an account changed.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [team_role_set]}, payload: {$ref: '#/components/schemas/TeamRoleSet'}}
        - description: A share link began or ended.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [link_created, link_revoked]}, payload: {$ref: '#/components/schemas/Link'}}
        - description: The second-approver rule went on or off.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [second_approver_set]}, payload: {$ref: '#/components/schemas/SecondApproverSet'}}
        - description: A person was asked to review, or that was taken back, as it also is when they lose the approver role.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [review_requested, review_request_withdrawn]}, payload: {$ref: '#/components/schemas/ReviewRequest'}}
        - description: The session was cancelled because its runner is no longer shared.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [runner_withdrawn]}, payload: {$ref: '#/components/schemas/Empty'}}
        - description: The agent's token has ended, and with it the turn. Whatever waited for the agent is cancelled next.
          required: [payload]
          properties: {type: {enum: [activity]}, name: {enum: [agent_gone]}, payload: {$ref: '#/components/schemas/Empty'}}
    Actor:
      type: object
      required: [id, name, kind]
      properties:
        id: {type: string}
        name: {type: string}
        kind: {type: string, x-extensible-enum: [person, agent, system]}
        link: {type: string, description: "Marks a guest, and is the id of the link that let them in."}

    Prompt:
      description: What the event of every waiting call has.
      type: object
      required: [session_id, tool_call_id, question, options, response_event, digest]
      properties:
        session_id: {type: string}
        tool_call_id: {type: string}
        question: {type: string}
        options: {type: array, items: {type: string}, description: "The labels of the buttons."}
        response_event: {type: string, description: "The `name` of the response that answers it."}
        expires_at: {type: string, format: date-time}
        digest: {type: string, description: "Tells a retry of the call from another call under its id."}
    EnterPrompt:
      allOf: [{$ref: '#/components/schemas/Prompt'}]
      type: object
      required: [reason]
      properties:
        reason: {type: string}
    ExitPrompt:
      allOf: [{$ref: '#/components/schemas/Prompt'}]
      type: object
      required: [plan, plan_number, revision, steps]
      properties:
        plan: {type: string}
        path: {type: string}
        plan_number: {type: integer}
        revision: {type: integer}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
        files: {$ref: '#/components/schemas/Attachments'}
        check: {type: string, description: "The one that an approval requires, unless it names another. It comes from an earlier revision, or from an edit."}
        written_by: {$ref: '#/components/schemas/Writer'}
        plan_options: {type: array, items: {$ref: '#/components/schemas/PlanOption'}}
    StepPrompt:
      allOf: [{$ref: '#/components/schemas/Prompt'}]
      type: object
      required: [step]
      properties:
        step: {$ref: '#/components/schemas/Step'}
    AskPrompt:
      allOf: [{$ref: '#/components/schemas/Prompt'}]
      type: object
      required: [allow_multiple]
      properties:
        allow_multiple: {type: boolean}
    ToolPrompt:
      allOf: [{$ref: '#/components/schemas/Prompt'}]
      type: object
      required: [tool, input]
      properties:
        tool: {type: string}
        input: {$ref: '#/components/schemas/ToolInput'}
        scope: {$ref: '#/components/schemas/Scope'}
    CallClosed:
      allOf: [{$ref: '#/components/schemas/CallRef'}]
      type: object
      required: [name, state, digest]
      properties:
        name: {$ref: '#/components/schemas/CallName'}
        state: {$ref: '#/components/schemas/CallState'}
        external: {$ref: '#/components/schemas/Verdict'}
        result: {$ref: '#/components/schemas/Result'}
        digest: {type: string}
        response_digest: {type: string, description: "Tells a retry of the winning response from a rival."}

    ModeChanged:
      type: object
      required: [session_id, active]
      properties:
        session_id: {type: string}
        active: {type: boolean}
    Progress:
      type: object
      required: [session_id, status, execution]
      properties:
        session_id: {type: string}
        status: {$ref: '#/components/schemas/PlanStatus'}
        execution: {type: string, description: "Empty for a plan that is not approved.", enum: [manual, auto, ""]}
        step: {$ref: '#/components/schemas/Step'}
        paused: {type: boolean, description: "The event's actor has turned Auto into Manual."}
        drifted_step: {type: integer, description: "The step after which the server did so, for `pause_on_drift`."}
    PlanEdited:
      allOf: [{$ref: '#/components/schemas/CallRef'}]
      type: object
      required: [revision, plan, steps, review]
      properties:
        revision: {type: integer}
        plan: {type: string}
        steps: {type: array, items: {$ref: '#/components/schemas/Step'}}
        warnings: {type: array, items: {$ref: '#/components/schemas/Warning'}}
        files: {$ref: '#/components/schemas/Attachments'}
        review: {$ref: '#/components/schemas/Review'}

    SessionRenamed:
      type: object
      required: [title]
      properties:
        title: {type: string}
        previous: {type: string, description: "Absent if the session had no title."}
    SessionCreated:
      type: object
      required: [session_id, owner_id]
      properties:
        session_id: {type: string}
        title: {type: string}
        owner_id: {type: string}
        members: {type: array, items: {$ref: '#/components/schemas/Member'}, description: "Those whom its owner's new sessions are shared with."}
        agent_id: {type: string, description: "The id of the one agent token that reaches the session."}
        runner:
          type: object
          required: [id, kind, agent]
          properties:
            id: {type: string}
            kind: {type: string}
            agent: {type: string}
            owner_id: {type: string}
        terminal: {type: string}
        review: {$ref: '#/components/schemas/Subject'}
        team_role: {$ref: '#/components/schemas/Role'}
    UserMessage:
      type: object
      required: [text]
      properties:
        text: {type: string}
        queued: {type: boolean, description: "It found a model in the middle of a turn."}
        draft: {$ref: '#/components/schemas/Draft'}
    RunnerClaimed:
      type: object
      required: [generation, lease]
      properties:
        generation: {type: integer, format: int64}
        lease: {type: integer, format: int64}
    TeamRoleSet:
      type: object
      required: [role]
      properties:
        role: {$ref: '#/components/schemas/RoleOrNone'}
    SecondApproverSet:
      type: object
      required: [required]
      properties:
        required: {type: boolean}
