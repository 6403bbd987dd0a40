paths:
  /api/v1/sessions/{id}/review-requests:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: requestReview
      tags: [Sharing]
      summary: Ask a person to review
      description: |
        An owner in person. It makes that person an approver if they are less, and asking again changes nothing. Up to 20 people may stand asked.
        It is `wrong_state` for someone who is disabled, or whom the second-approver rule bars from the revision in review, and for a plan that was handed over.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewReviewRequest'}}}
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/review-requests/{user_id}:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: user_id, in: path, required: true, schema: {type: string}}
    delete:
      operationId: withdrawReviewRequest
      tags: [Sharing]
      summary: Take a request back, with the role that it gave
      description: An owner in person.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      responses:
        "200":
          description: The session.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404]
  /api/v1/me/sharing:
    get:
      operationId: getDefaultSharing
      tags: [Sharing]
      summary: Read who the caller's new sessions are shared with
      description: A person.
      responses:
        "200":
          description: Who they are shared with.
          content: {application/json: {schema: {$ref: '#/components/schemas/DefaultSharing'}}}
    put:
      operationId: setDefaultSharing
      tags: [Sharing]
      summary: Set who the caller's new sessions are shared with
      description: A person. It covers the sessions that their agent tokens start, but not one with `from_session`.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewDefaultSharing'}}}
      responses:
        "200":
          description: Who they are shared with now.
          content: {application/json: {schema: {$ref: '#/components/schemas/DefaultSharing'}}}
      x-errors: [404, 409, 413]

components:
  schemas:
    NewReviewRequest:
      type: object
      additionalProperties: false
      required: [user_id]
      properties:
        user_id: {type: string}
    ReviewRequest:
      description: It is for all revisions of the plan that was under way or, if none was, of the next. It lapses when a later plan is put up.
      type: object
      required: [user_id, name, plan_number, by, seq, at]
      properties:
        user_id: {type: string}
        name: {type: string}
        plan_number: {type: integer}
        by: {$ref: '#/components/schemas/Actor'}
        seq: {type: integer, format: int64, description: "That of its `review_requested`."}
        at: {type: string, format: date-time}
        granted: {type: boolean, description: "The person is an approver only through this request, and taking it back leaves them `former_role`, if any."}
        former_role: {$ref: '#/components/schemas/Role'}
    Decided:
      type: object
      required: [by, approved, revision, at]
      properties:
        by: {$ref: '#/components/schemas/Actor'}
        approved: {type: boolean, description: "Otherwise the revision was sent back."}
        revision: {type: integer}
        at: {type: string, format: date-time}
    NewDefaultSharing:
      description: What it leaves out is taken away.
      type: object
      additionalProperties: false
      properties:
        members:
          description: Up to 100. Someone who is disabled can stay, but cannot be added.
          type: array
          items:
            type: object
            additionalProperties: false
            required: [user_id, role]
            properties:
              user_id: {type: string}
              role: {$ref: '#/components/schemas/Role'}
        team_role: {type: string, enum: [viewer, approver, editor]}
    DefaultSharing:
      description: The team gets the higher of `team_role` and `server_team_role`, which is that of `--team-role`.
      type: object
      required: [members]
      properties:
        members: {type: array, items: {$ref: '#/components/schemas/DefaultMember'}}
        team_role: {$ref: '#/components/schemas/Role'}
        server_team_role: {$ref: '#/components/schemas/Role'}
    DefaultMember:
      allOf: [{$ref: '#/components/schemas/Member'}]
      type: object
      properties:
        disabled: {type: boolean, description: "They are left out of the sessions that start meanwhile."}
