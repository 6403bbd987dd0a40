paths:
  /api/v1/sessions/{id}/sharing:
    parameters: [{$ref: '#/components/parameters/Session'}]
    get:
      operationId: getSharing
      tags: [Sharing]
      summary: Read who has access
      description: An owner in person.
      responses:
        "200":
          description: Who has access.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404]
  /api/v1/sessions/{id}/members/{user_id}:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: user_id, in: path, required: true, schema: {type: string}}
    put:
      operationId: setMember
      tags: [Sharing]
      summary: Give a person a role
      description: An owner in person. A session has up to 100 members.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}
      responses:
        "200":
          description: Who has access now.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404, 409, 413]
    delete:
      operationId: removeMember
      tags: [Sharing]
      summary: Take a person's role away
      description: An owner in person.
      responses:
        "200":
          description: Who has access now.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404, 409]
  /api/v1/sessions/{id}/team:
    parameters: [{$ref: '#/components/parameters/Session'}]
    put:
      operationId: setTeamRole
      tags: [Sharing]
      summary: Give everyone with an account a role
      description: An owner in person.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Grant'}}}
      responses:
        "200":
          description: Who has access now.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404, 413]
    delete:
      operationId: removeTeamRole
      tags: [Sharing]
      summary: Take the team's role away
      description: An owner in person.
      responses:
        "200":
          description: Who has access now.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404]
  /api/v1/sessions/{id}/second-approver:
    parameters: [{$ref: '#/components/parameters/Session'}]
    put:
      operationId: requireSecondApprover
      tags: [Sharing]
      summary: Stop a plan's authors from approving it
      description: An owner in person.
      responses:
        "200":
          description: Who has access now.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404, 409, 413]
    delete:
      operationId: waiveSecondApprover
      tags: [Sharing]
      summary: Turn the second-approver rule off
      description: An owner in person.
      responses:
        "200":
          description: Who has access now.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404, 409]
  /api/v1/sessions/{id}/links:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: createLink
      tags: [Sharing]
      summary: Make a link that lets guests in
      description: An owner in person. A session has up to 20 live links.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewShareLink'}}}
      responses:
        "201":
          description: The link.
          content: {application/json: {schema: {$ref: '#/components/schemas/ShareLink'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/links/{link_id}:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: link_id, in: path, required: true, schema: {type: string}}
    delete:
      operationId: revokeLink
      tags: [Sharing]
      summary: End a link, and its guests' access
      description: An owner in person.
      responses:
        "200":
          description: Who has access now.
          content: {application/json: {schema: {$ref: '#/components/schemas/Sharing'}}}
      x-errors: [404]

components:
  schemas:
    Role:
      type: string
      x-extensible-enum: [viewer, approver, editor, owner]
    RoleOrNone:
      description: Empty in the event that takes a role away.
      type: string
      x-extensible-enum: [viewer, approver, editor, owner, ""]
    Grant:
      type: object
      additionalProperties: false
      required: [role]
      properties:
        role: {$ref: '#/components/schemas/Role'}
    Sharing:
      type: object
      required: [owner_id, members, links, second_approver]
      properties:
        owner_id: {type: string, description: "The person who started the session, who is not among `members`."}
        members: {type: array, items: {$ref: '#/components/schemas/Member'}}
        team_role: {$ref: '#/components/schemas/Role'}
        links: {type: array, items: {$ref: '#/components/schemas/Link'}}
        second_approver: {type: boolean}
    Member:
      type: object
      required: [user_id, name, role]
      properties:
        user_id: {type: string}
        name: {type: string}
        role: {$ref: '#/components/schemas/RoleOrNone'}
    Link:
      type: object
      required: [id, role, maker_id, expires_at]
      properties:
        id: {type: string}
        label: {type: string}
        role: {$ref: '#/components/schemas/Role'}
        maker_id: {type: string}
        expires_at: {type: string, format: date-time}
    NewShareLink:
      type: object
      additionalProperties: false
      required: [role]
      properties:
        role: {type: string, enum: [viewer, approver]}
        label: {type: string, description: "Up to 80 characters, of which none is a control character or changes the direction of text."}
        expires_in: {type: number, description: "Seconds, up to 30 days. By default, a day."}
    ShareLink:
      allOf: [{$ref: '#/components/schemas/Link'}]
      type: object
      required: [url]
      properties:
        url: {type: string, description: "It is never shown again."}
