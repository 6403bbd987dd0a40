paths:
  /api/v1/sessions/{id}/source:
    parameters: [{$ref: '#/components/parameters/Session'}]
    get:
      operationId: getSource
      tags: [Evidence]
      summary: Read a file that is attached to a revision
      description: A viewer. The revision's event lists its `files`, and so does the session's `plan`.
      parameters:
        - {$ref: '#/components/parameters/DiffPlan'}
        - {name: revision, in: query, description: "One of that plan's revisions. For the latest plan, the default is the latest.", schema: {type: integer, minimum: 1}}
        - {name: path, in: query, required: true, description: "The file's `path`.", schema: {type: string}}
      responses:
        "200":
          description: The file's text.
          content: {text/plain: {}}
      x-errors: [404]
    post:
      operationId: attachFiles
      tags: [Evidence]
      summary: Attach the files that a plan names
      description: |
        The agent's own program, in Plan Mode, just before `exit_plan_mode`. Its next revision gets the files if the text has that SHA-256.
        Sending it again replaces them. A revision that a person makes by editing keeps those that it still names.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/AttachFiles'}}}
      responses:
        "200":
          description: They are stored.
          content: {application/json: {schema: {$ref: '#/components/schemas/Posted'}}}
      x-errors: [404, 409, 413]

components:
  schemas:
    AttachFiles:
      type: object
      additionalProperties: false
      required: [plan_sha256, files]
      properties:
        plan_sha256: {type: string, pattern: '^[0-9a-f]{64}$', description: "Of the plan's text, in UTF-8."}
        files:
          description: Their paths and names hold at most 32 KiB together.
          type: array
          minItems: 1
          maxItems: 100
          items:
            type: object
            additionalProperties: false
            required: [path, text]
            properties:
              path: {type: string, description: "Relative to the workspace, with slashes."}
              names: {$ref: '#/components/schemas/AttachmentNames'}
              text: {type: string, description: "At most 512 KiB and 20,000 lines, with no NUL."}
    AttachmentNames:
      description: The other spellings that are links in the plan, such as a base name that no other file has. They have no `./` and no line.
      type: array
      maxItems: 8
      items: {type: string}
    Attachments:
      description: The files that the revision names, and that its runner attached. Absent if there are none.
      type: array
      items:
        type: object
        required: [path, id]
        properties:
          path: {type: string}
          names: {$ref: '#/components/schemas/AttachmentNames'}
          id: {type: string, description: "The same for the same text."}
    FilesAttached:
      type: object
      required: [plan_sha256, files]
      properties:
        plan_sha256: {type: string}
        files: {$ref: '#/components/schemas/Attachments'}
