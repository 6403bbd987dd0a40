components:
  schemas:
    Transfer:
      description: |
        Where what was left of a plan has gone. It gives no access to that session, which may since have been deleted.
        Without `agent`, the request was cut short after the plan was cancelled: repeat it.
      type: object
      required: [plan_number, session_id]
      properties:
        plan_number: {type: integer}
        session_id: {type: string}
        agent: {type: string, description: "The name of the new session's agent."}
    TransferBegun:
      allOf: [{$ref: '#/components/schemas/Transfer'}]
      type: object
      properties:
        key: {type: string, description: "A digest of the request's sender and `id`."}
    Origin:
      description: Where a session's first plan came from, and how things stood there. It gives no access to that session.
      type: object
      required: [session_id, plan_number, by]
      properties:
        session_id: {type: string}
        plan_number: {type: integer}
        by: {$ref: '#/components/schemas/Actor'}
        agent: {type: string}
        workspace: {$ref: '#/components/schemas/Workspace'}
        selected_option: {type: string, description: "The approach that was approved there."}
        pause_on_drift: {type: boolean, description: "It was approved with this there. The first approval here may give it too, whatever the agent has declared."}
        own_check: {type: string, description: "That agent's own `--check`, which stays with it. To keep it, give it as an approval's `check`."}
        feedback: {type: string, description: "What a person had asked for, and that agent had not yet acted on."}
        external: {type: boolean, description: "The plan was let go in that agent's terminal, so nobody knows which steps ran."}
    PlanReceived:
      allOf: [{$ref: '#/components/schemas/Origin'}]
      type: object
      properties:
        authors: {type: array, items: {type: string}, description: "The ids of the revision's authors, for the second-approver rule."}
        writers: {type: array, items: {type: string}, description: "Those of the revisions to come."}
        last_writer: {type: string}
        required_check: {type: string}
        skipped: {type: array, items: {$ref: '#/components/schemas/Step'}}
