paths:
  /api/v1/sessions/{id}/ws:
    parameters: [{$ref: '#/components/parameters/Session'}]
    get:
      operationId: watchSession
      tags: [Sockets]
      summary: Follow a session's log
      description: |
        A viewer. Frames are of at most 1 MiB, unless one event is larger. A client that accepts nothing for 10 seconds is dropped.

        Close code 4403 means that access was withdrawn, or the session deleted: `session_deleted`, a `reset`, both or
        neither may come first. After any other close, reconnect.
      parameters:
        - {name: after, in: query, description: "The last seq that the client has.", schema: {type: integer, minimum: 0}}
        - {name: epoch, in: query, description: "That of the frame which brought it.", schema: {type: string}}
        - name: regions
          in: query
          description: Pages set it to 1 for frames of rendered HTML, whose form is not part of the API.
          schema: {type: string}
      responses:
        "101":
          description: The socket is open. The schema is that of each frame.
          content: {application/json: {schema: {$ref: '#/components/schemas/SessionFrame'}}}
        "400": {$ref: '#/components/responses/SocketError400'}
        "403": {$ref: '#/components/responses/SocketError403'}
        "426": {$ref: '#/components/responses/SocketError426'}
      x-errors: [404]
  /api/v1/sessions/{id}/presence:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: setPresence
      tags: [Sockets]
      summary: Say whether the person has the session in front of them
      description: A viewer in person. `true` holds for 25 seconds, and counts only while they have a socket open.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Look'}}}
      responses:
        "204": {description: It is noted.}
      x-errors: [404, 413]
  /api/v1/inbox/ws:
    get:
      operationId: watchInbox
      tags: [Sockets]
      summary: Follow what waits for the caller
      description: A person. A frame comes at once, and whenever their sessions or runners change. It says when to read `GET /inbox` again.
      responses:
        "101":
          description: The socket is open. The schema is that of each frame.
          content: {application/json: {schema: {$ref: '#/components/schemas/InboxFrame'}}}
        "400": {$ref: '#/components/responses/SocketError400'}
        "403": {$ref: '#/components/responses/SocketError403'}
        "426": {$ref: '#/components/responses/SocketError426'}
  /api/v1/ws:
    get:
      operationId: probeSocket
      tags: [Sockets]
      summary: Learn whether sockets get through a proxy
      description: A person or an agent. The server completes the handshake, and closes with 1000.
      responses:
        "101": {description: Sockets reach the server. No frame follows.}
        "400": {$ref: '#/components/responses/SocketError400'}
        "403": {$ref: '#/components/responses/SocketError403'}
        "426": {$ref: '#/components/responses/SocketError426'}

components:
  responses:
    SocketError400:
      description: A bad parameter or no handshake (`invalid`) or, in plain text, a malformed handshake.
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}, text/plain: {}}
    SocketError403:
      description: The caller may not watch (`forbidden`) or, in plain text, the handshake's `Origin` is another site.
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}, text/plain: {}}
    SocketError426:
      description: The handshake lacks the header `Connection`, or is older than HTTP/1.1.
      content: {text/plain: {}}

  schemas:
    SessionFrame:
      anyOf:
        - {$ref: '#/components/schemas/HelloFrame'}
        - {$ref: '#/components/schemas/EventsFrame'}
        - {$ref: '#/components/schemas/ResetFrame'}
        - {$ref: '#/components/schemas/DeltaFrame'}
        - {$ref: '#/components/schemas/PresenceFrame'}
        - {$ref: '#/components/schemas/HeartbeatFrame'}
        - {x-future: true, type: object, description: "A frame of a later release. Ignore it."}
    InboxFrame:
      anyOf:
        - {$ref: '#/components/schemas/WaitingFrame'}
        - {$ref: '#/components/schemas/HeartbeatFrame'}
        - {x-future: true, type: object, description: "A frame of a later release. Ignore it."}
    HelloFrame:
      description: The first frame, with the head of the log.
      type: object
      required: [type, epoch, seq]
      properties:
        type: {type: string, enum: [hello]}
        epoch: {type: string}
        seq: {type: integer, format: int64}
    EventsFrame:
      description: Everything after `after`, then live. Resume with the last `seq` and this `epoch`.
      type: object
      required: [type, epoch, events]
      properties:
        type: {type: string, enum: [events]}
        epoch: {type: string}
        events: {type: array, items: {$ref: '#/components/schemas/Event'}}
    ResetFrame:
      description: The client's position is in a log that is gone. The log follows from its start.
      type: object
      required: [type]
      properties:
        type: {type: string, enum: [reset]}
    DeltaFrame:
      description: A piece of the agent's next message. It may be lost.
      type: object
      required: [type]
      properties:
        type: {type: string, enum: [delta]}
        seq: {type: integer, format: int64, description: "The event after which it was written, and which may arrive later."}
        text: {type: string}
        reset: {type: boolean, description: "Discards the pieces before this one."}
    PresenceFrame:
      description: Who is watching, sent to people only. Each replaces the last.
      type: object
      required: [type, count, watchers]
      properties:
        type: {type: string, enum: [presence]}
        count: {type: integer, description: "The number of people, of whom `watchers` names up to 12."}
        watchers: {type: array, items: {$ref: '#/components/schemas/Watcher'}}
    Watcher:
      allOf: [{$ref: '#/components/schemas/Actor'}]
      type: object
      required: [looking]
      properties:
        looking: {type: boolean, description: "They have the session in front of them."}
    HeartbeatFrame:
      description: Proof of life.
      type: object
      required: [type]
      properties:
        type: {type: string, enum: [heartbeat]}
    WaitingFrame:
      type: object
      required: [type, waiting, runners]
      properties:
        type: {type: string, enum: [inbox]}
        waiting: {type: integer, description: "The number of sessions that wait for the person."}
        unread: {type: integer, description: "The number of threads in the inbox's `unread`. Absent if there are none."}
        runners: {type: array, items: {$ref: '#/components/schemas/Runner'}}
    Look:
      type: object
      additionalProperties: false
      required: [looking]
      properties:
        looking: {type: boolean}
