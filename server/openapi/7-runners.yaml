paths:
  /api/v1/runners:
    get:
      operationId: listRunners
      tags: [Runners]
      summary: List the runners that the caller may start sessions on
      description: A person.
      responses:
        "200":
          description: Those online first, then one's own before shared ones, and Runbook after other agents.
          content: {application/json: {schema: {$ref: '#/components/schemas/Runners'}}}
    post:
      operationId: registerRunner
      tags: [Runners]
      summary: Register a runner
      description: An agent. The same token and `key` give the same runner, and end its old lease.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Registration'}}}
      responses:
        "200":
          description: Its lease.
          content: {application/json: {schema: {$ref: '#/components/schemas/Lease'}}}
      x-errors: [409, 413]
  /api/v1/runners/{id}/leases/{lease}:
    parameters:
      - {$ref: '#/components/parameters/Runner'}
      - {name: lease, in: path, required: true, schema: {type: integer, format: int64}}
    put:
      operationId: renewLease
      tags: [Runners]
      summary: Renew a lease, even one that has run out
      description: The runner's agent. A runner that cannot renew in time must end its commands.
      responses:
        "200":
          description: The lease.
          content: {application/json: {schema: {$ref: '#/components/schemas/Lease'}}}
      x-errors: [404, 409]
    delete:
      operationId: releaseLease
      tags: [Runners]
      summary: Give a lease up
      description: The runner's agent.
      responses:
        "200":
          description: The runner is offline.
          content: {application/json: {schema: {$ref: '#/components/schemas/Empty'}}}
      x-errors: [404, 409]
  /api/v1/runners/{id}/work:
    parameters: [{$ref: '#/components/parameters/Runner'}]
    get:
      operationId: awaitWork
      tags: [Runners]
      summary: List the runner's sessions whose turn is open
      description: The runner's agent. The request is held while `cursor` would not change.
      parameters:
        - {name: lease, in: query, required: true, schema: {type: integer, format: int64}}
        - {name: cursor, in: query, description: "That of the last reply.", schema: {type: string}}
        - {$ref: '#/components/parameters/Wait'}
      responses:
        "200":
          description: Up to 1,000 sessions.
          content: {application/json: {schema: {$ref: '#/components/schemas/Work'}}}
      x-errors: [404, 409]
  /api/v1/runners/{id}/shared:
    parameters: [{$ref: '#/components/parameters/Runner'}]
    put:
      operationId: shareRunner
      tags: [Runners]
      summary: Let everyone with an account use a runner
      description: The runner's owner in person.
      responses:
        "200":
          description: The runner.
          content: {application/json: {schema: {$ref: '#/components/schemas/Runner'}}}
      x-errors: [404, 409, 413]
    delete:
      operationId: unshareRunner
      tags: [Runners]
      summary: Take a runner back
      description: The runner's owner in person. A session that this cancels logs `runner_withdrawn`.
      responses:
        "200":
          description: The runner.
          content: {application/json: {schema: {$ref: '#/components/schemas/Runner'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/claim:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: claimSession
      tags: [Runners]
      summary: Take a session up
      description: The runner's agent. A running step fails as interrupted, and its tool requests are cancelled. Other waiting calls are kept.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Claim'}}}
      responses:
        "200":
          description: The claim. Claiming again under the same lease changes nothing.
          content: {application/json: {schema: {$ref: '#/components/schemas/Claimed'}}}
      x-errors: [404, 409, 413]

components:
  parameters:
    Runner: {name: id, in: path, required: true, description: "The runner's id.", schema: {type: string}}
    Generation:
      name: Planroom-Generation
      in: header
      description: From the claim. Once a session is claimed, its agent's calls and activity must carry it.
      schema: {type: integer, format: int64}

  schemas:
    Runners:
      type: object
      required: [runners]
      properties:
        runners: {type: array, items: {$ref: '#/components/schemas/Runner'}}
    Runner:
      type: object
      required: [id, name, online, kind, agent]
      properties:
        id: {type: string}
        name: {type: string}
        online: {type: boolean}
        kind: {type: string}
        agent: {type: string}
        shared: {type: boolean, description: "Everyone with an account may use it."}
    Registration:
      description: Each required field is one line. Characters that change the direction of text are dropped from `name`, `kind` and `agent`.
      type: object
      additionalProperties: false
      required: [key, name, kind, agent]
      properties:
        key: {type: string, description: "Names the runner among those of its token. Up to 4,096 characters."}
        name: {type: string, description: "Tells people where it runs. Up to 200 characters."}
        kind: {type: string, description: "The sort of agent, such as `runbook` or `model`. Up to 80 characters."}
        agent: {type: string, description: "The name that the agent appears under. Up to 200 characters."}
        notice: {type: string, description: "A warning for its sessions' pages, of up to 2,000 characters."}
        private: {type: boolean, description: "Keeps it out of the lists that people start sessions from."}
    Lease:
      type: object
      required: [runner_id, lease, expires_in]
      properties:
        runner_id: {type: string}
        lease: {type: integer, format: int64, description: "Once the runner has registered again, every use of it gives `stale_lease`."}
        expires_in: {type: number, description: "Seconds."}
    Work:
      type: object
      required: [sessions, cursor]
      properties:
        sessions:
          type: array
          items:
            type: object
            required: [id, message]
            properties:
              id: {type: string}
              message: {type: integer, format: int64, description: "The seq of its latest message."}
              reopened: {type: integer, format: int64, description: "The seq of an undo or a redo that the runner has yet to see through."}
        cursor: {type: string}
    Claim:
      type: object
      additionalProperties: false
      required: [runner_id, lease]
      properties:
        runner_id: {type: string}
        lease: {type: integer, format: int64}
    Claimed:
      type: object
      required: [generation, session]
      properties:
        generation: {type: integer, format: int64, description: "For the header `Planroom-Generation`."}
        session: {$ref: '#/components/schemas/Session'}
