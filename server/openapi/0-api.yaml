openapi: 3.0.3
info:
  title: Planroom API
  version: "1"
  description: |
    An agent proposes a plan, people review it, and the agent carries it out one step at a time. The agent makes
    **calls**, people send **responses**, and all that happens in a **session** is an **event** in its log. Events are
    numbered by `seq`, from 1 and without gaps.

    **An agent must keep to three rules.**

    1. Only a resolved call has a result, and nothing else is approval.
    2. A stored result is history. After a restart, do not run a step because an old `next_step` says `execute`: interrupt it.
    3. Stop work at a `plan_progress` event whose `status` is `cancelled`. The exception is a plan that the agent itself
       reported to `/external`, as `approved` or with `left_plan_mode`.

    **Roles** are `viewer`, `approver`, `editor` and `owner`, each including the one before. A session's agent may read
    what a viewer may. Each operation's description begins with who may use it.

    **Requests are strict.** An unknown or repeated field is refused, and a refused request changes nothing. No body
    reads as `{}`. Lengths are counted in characters after trimming, unless they are given in bytes. That is why
    descriptions give them, and not `maxLength`, which would count the white space too.

    **A body** may have 2 MiB. A request has 10 seconds to send its headers and a minute in all, and a reply must be read
    within 2 minutes. An id that the caller chooses has up to 200 bytes. Within a session it has no control characters, and is not
    `.`, `..` or `/`.

    **Replies grow.** Names here are kept in every later release, and clients must tolerate fields, events, frames and
    states that they do not know. So `x-extensible-enum` lists today's values without ruling others out, and the
    alternative marked `x-future` stands for a frame that a later release may add. What a client must act on, such as a call's
    `state` or an `action`, is a plain `enum`. A client that validates replies must first skip events whose name it does not know.
servers:
  - url: /
security:
  - token: []
tags:
  - {name: Sessions, description: "A conversation with one agent, and its log."}
  - {name: Calls, description: "What an agent asks, and how people answer."}
  - {name: Comments, description: "Threads on a plan. They are read in the session's `plan`."}
  - {name: Evidence, description: "What each step changed, and whether it works. An agent need not send any of it. To take part, it declares its workspace and abilities with `POST /setup`, and sends `POST /evidence` before each `finish_step`."}
  - {name: Sockets, description: "WebSockets, which only push. Each message is one frame of JSON text."}
  - {name: Sharing, description: "Who has which role in a session."}
  - name: Runners
    description: |
      Agents that people can start sessions on. A plain client needs none of this.

      1. Register with `POST /runners`, and keep renewing the lease, which lasts 30 seconds.
      2. Wait for sessions with `GET /runners/{id}/work`.
      3. Take one up with `POST /sessions/{id}/claim`, and from then on send the header `Planroom-Generation`.
      4. Post the activity `turn_ended` when there is no more to do.
  - {name: Accounts, description: "People, their tokens and their browsers."}
  - {name: Server, description: "Probes, and this document."}
x-errors: [400, 401, 403, 429, 500, 503]

paths:
  /api/v1/openapi.json:
    get:
      operationId: getOpenAPIJSON
      tags: [Server]
      summary: Read this document as JSON
      security: []
      responses:
        "200":
          description: The document.
          content: {application/json: {schema: {type: object, additionalProperties: true}}}
      x-errors: [403]
  /api/v1/openapi.yaml:
    get:
      operationId: getOpenAPIYAML
      tags: [Server]
      summary: Read this document as YAML
      security: []
      responses:
        "200":
          description: The document.
          content: {application/yaml: {}}
      x-errors: [403]
  /healthz:
    get:
      operationId: getHealth
      tags: [Server]
      summary: Ask whether the process is alive
      security: []
      responses:
        "200":
          description: It is.
          content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}
  /readyz:
    get:
      operationId: getReadiness
      tags: [Server]
      summary: Ask whether the replica can serve
      security: []
      responses:
        "200":
          description: Its store can be reached, and it is not shutting down. With the status `full`, it can only read, cancel and delete.
          content: {application/json: {schema: {$ref: '#/components/schemas/Health'}}}
      x-errors: [503]

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: |
        A **personal token** acts as its person. An **agent token** belongs to a person, makes calls and posts activity,
        and can never decide. It reaches only the sessions that it created, and those started on a runner that it
        registered. A browser's cookie does as a personal token, and a guest's does within the guest's session.
    browser:
      type: apiKey
      in: header
      name: Cookie
      description: The cookie of a signed-in browser. Its name differs between installations.

  parameters:
    Brief:
      name: brief
      in: query
      description: >-
        A session can come to megabytes. This leaves its plan with empty text and steps, and without warnings and comments.
        Leaves a tool's input over 2 KiB out of `pending`, so read the whole session before you decide on one.
      schema: {type: boolean}
    Cursor:
      name: cursor
      in: query
      description: The `next_cursor` of the page before.
      schema: {type: string}
    Wait:
      name: wait
      in: query
      description: Seconds to hold the request for, cut to 60. A replica that shuts down answers early, so ask again.
      schema: {type: number, minimum: 0, default: 0}

  responses:
    Error400:
      description: An unknown or repeated field, a wrong type, a blank required field, a garbled `Planroom-Generation`, or a limit passed.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [invalid]}}}}
    Error401:
      description: No token, or a revoked one.
      headers:
        WWW-Authenticate: {required: true, schema: {type: string, example: Bearer}}
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [unauthorized]}}}}
    Error403:
      description: Too low a role, the wrong kind of token, a request from another site, or an unknown `Host`.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [forbidden]}}}}
    Error404:
      description: It does not exist, or the caller may not see it.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [not_found, no_such_call]}}}}
    Error409:
      description: |
        | Code | When |
        |---|---|
        | `wrong_response` | the response's name does not fit the call |
        | `already_decided` | the message says by whom. The winner repeating the same response gets 200 |
        | `call_closed` | the call was cancelled, or has expired |
        | `wrong_state` | the request does not fit the session's mode or plan |
        | `tool_call_id_reused`, `id_reused` | a different call or message has that id |
        | `too_many_calls` | too many calls, or too many logins, are waiting |
        | `too_many` | a limit on a count is reached, such as that of members, links or writers |
        | `stale_lease` | another runner has taken over |
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties:
              error:
                properties:
                  code:
                    x-extensible-enum:
                      [wrong_response, already_decided, call_closed, wrong_state, tool_call_id_reused,
                       id_reused, too_many_calls, too_many, stale_lease]
    Error413:
      description: The body is over 2 MiB.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [too_large]}}}}
    Error429:
      description: |
        Too many wrong secrets or attempts have come from this address, or the credential, its person or the server is at a limit
        on writes, uploads, reads or sockets. Nothing was changed.

        | By default, one credential on one replica may have | |
        |---|---|
        | writes | 2,000 at once, then 500 a second. Each 16 KiB of a body counts as one more |
        | writes in progress | 256, of which 8 may have a body over 64 KiB or of unstated length |
        | reads in progress | 128, of which 16 may have a reply over 1 MiB |
        | sockets and long polls | 2,000 |

        Responses, Cancel, Pause, Interrupt and lease renewals have a second, equal allowance of writes.
      headers:
        Retry-After: {required: true, description: "In seconds.", schema: {type: integer}}
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [rate_limited]}}}}
    Error500:
      description: A fault in Planroom. The server's log has the cause.
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [internal]}}}}
    Error503:
      description: The store cannot be reached, and a write may have happened. Repeat it under the same id.
      headers:
        Retry-After: {required: true, description: "In seconds.", schema: {type: integer}}
      content:
        application/json:
          schema:
            allOf: [{$ref: '#/components/schemas/Error'}]
            properties: {error: {properties: {code: {x-extensible-enum: [unavailable]}}}}

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code: {type: string, description: "For programs. Each status lists its own."}
            message: {type: string, description: "For people: the cause, and what to do."}
    Empty:
      type: object
      properties: {}
    Health:
      type: object
      required: [status]
      properties:
        status: {type: string, x-extensible-enum: [ok, full]}
