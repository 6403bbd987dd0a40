paths:
  /api/v1/sessions/{id}/comments:
    parameters:
      - {$ref: '#/components/parameters/Session'}
    post:
      operationId: addComment
      tags: [Comments]
      summary: Comment on a step, a range of the text, a quote or a line of a diff
      description: |
        An approver; in a Runbook session, an editor. A revision that has been replaced gives `wrong_state`.
        A revision has up to 100 comments, whose texts, replies and quotes hold up to 100 KiB together. A comment or a reply may mention 20 people.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewComment'}}}
      responses:
        "200":
          description: The comment as it now stands.
          content: {application/json: {schema: {$ref: '#/components/schemas/Comment'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/comments/{comment}/replies:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: comment, in: path, required: true, schema: {type: string}}
    post:
      operationId: replyToComment
      tags: [Comments]
      summary: Reply to a comment
      description: An approver; in a Runbook session, an editor. A reply reopens a resolved comment. A comment has up to 30 replies.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewReply'}}}
      responses:
        "200":
          description: The comment as it now stands.
          content: {application/json: {schema: {$ref: '#/components/schemas/Comment'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/comments/{comment}/resolve:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: comment, in: path, required: true, schema: {type: string}}
    post:
      operationId: resolveComment
      tags: [Comments]
      summary: Keep a comment from being sent with a decision
      description: An approver; in a Runbook session, an editor. Repeating it does nothing.
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CommentChange'}}}
      responses:
        "200":
          description: The comment as it now stands.
          content: {application/json: {schema: {$ref: '#/components/schemas/Comment'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/comments/{comment}/reopen:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: comment, in: path, required: true, schema: {type: string}}
    post:
      operationId: reopenComment
      tags: [Comments]
      summary: Open a resolved comment again
      description: An approver; in a Runbook session, an editor. Repeating it does nothing.
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/CommentChange'}}}
      responses:
        "200":
          description: The comment as it now stands.
          content: {application/json: {schema: {$ref: '#/components/schemas/Comment'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/comments/{comment}/seen:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: comment, in: path, required: true, schema: {type: string}}
    post:
      operationId: seeThread
      tags: [Comments]
      summary: Take a thread out of the caller's inbox
      description: A viewer who has an account. It does nothing to a thread that is not there.
      requestBody:
        required: false
        content: {application/json: {schema: {$ref: '#/components/schemas/Seen'}}}
      responses:
        "204": {description: It is noted.}
      x-errors: [404, 413]

components:
  schemas:
    Seen:
      type: object
      additionalProperties: false
      properties:
        through: {type: integer, description: "The `seq` up to which the thread was read, so that a later remark stays unread. Left out, it is the present."}
    UnreadThread:
      description: A thread with something that the caller has not seen. The remark is the latest mention of them, or else the latest reply.
      type: object
      required: [session_id, title, comment_id, reason, text, by, at, seq, url]
      properties:
        session_id: {type: string}
        title: {type: string}
        comment_id: {type: string}
        reason: {type: string, enum: [mention, reply]}
        text: {type: string}
        by: {$ref: '#/components/schemas/Actor'}
        at: {type: string, format: date-time}
        seq: {type: integer, description: "Of the thread's latest remark for the caller."}
        url: {type: string, description: "Opens the thread, which counts as seeing it."}
    Mention:
      description: An `@Name` in a person's text, with an account that it meant when it was written.
      type: object
      required: [user_id, name]
      properties:
        user_id: {type: string}
        name: {type: string, description: "What follows the `@`, as written."}
        unreached: {type: boolean, description: "Says that the person could not see the session, and was not told."}
    Told:
      description: The ids of those who hear of a remark.
      type: object
      properties:
        mentioned: {type: array, items: {type: string}}
        following: {type: array, items: {type: string}, description: "The others who had written in the thread."}
    NewComment:
      description: Give one of `step`, `source` and `diff`. The last two may have a `quote`.
      type: object
      additionalProperties: false
      required: [plan_number, revision, text]
      properties:
        id: {type: string, description: "A key that makes a retry harmless."}
        plan_number: {type: integer}
        revision: {type: integer, description: "The one that was read."}
        running: {type: boolean, description: "Says that the sender knows the plan to be approved. Without it, a running plan gives `wrong_state`."}
        step: {type: integer, description: "A step's number."}
        source: {$ref: '#/components/schemas/TextRange'}
        diff: {$ref: '#/components/schemas/DiffLine'}
        quote: {type: string, description: "Up to 2,000 characters from within `source`, as rendered or as Markdown. With `diff`, the whole line as it was read."}
        occurrence: {type: integer, description: "Which of the quote's repeats within `source` is meant, from 1. Spacing, and what is not rendered, do not count. Left out, it is the first."}
        text: {type: string, description: "Up to 4,000 characters."}
        ask: {type: boolean, description: "Also puts the text to the agent as a question, which it answers on the thread."}
      example: {id: note-1, plan_number: 1, revision: 1, step: 2, text: Take a backup first.}
    NewReply:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        id: {type: string, description: "A key that makes a retry harmless."}
        running: {type: boolean, description: "Says that the sender knows the plan to be approved. Without it, a running plan gives `wrong_state`."}
        text: {type: string, description: "Up to 4,000 characters."}
        ask: {type: boolean, description: "Also puts the text to the agent as a question, which it answers on the thread."}
    CommentChange:
      type: object
      additionalProperties: false
      properties:
        id: {type: string, description: "A key that makes a retry harmless."}
        running: {type: boolean, description: "Says that the sender knows the plan to be approved. Reopening a comment on a running plan needs it."}
    TextRange:
      description: A part of a revision's text, in bytes of UTF-8. `end` is not included.
      type: object
      required: [start, end]
      properties:
        start: {type: integer}
        end: {type: integer}
    Comment:
      description: A thread. A retry that comes after the thread has stayed behind with its revision gets its `id`, and empty values.
      type: object
      required: [id, revision, text, by, at, about, anchor]
      properties:
        id: {type: string}
        revision: {type: integer, description: "The one that it was made on."}
        text: {type: string}
        by: {$ref: '#/components/schemas/Actor'}
        at: {type: string, format: date-time}
        mentions: {type: array, items: {$ref: '#/components/schemas/Mention'}}
        about: {type: string, description: "The quote, the range's Markdown, the line or the step's title, as its author saw it. Up to 2,000 characters."}
        selection: {type: boolean, description: "Says that `about` is a quote."}
        anchor: {$ref: '#/components/schemas/Anchor'}
        replies: {type: array, items: {$ref: '#/components/schemas/Remark'}}
        resolved_by: {$ref: '#/components/schemas/Actor'}
        sent: {type: boolean, description: "Says that the agent has been given all that the thread now holds."}
    Remark:
      type: object
      required: [text, by, at]
      properties:
        text: {type: string}
        by: {$ref: '#/components/schemas/Actor'}
        at: {type: string, format: date-time}
        mentions: {type: array, items: {$ref: '#/components/schemas/Mention'}}
    Anchor:
      description: Where a comment stands in the present revision. One on a whole step has no `source`, nor has an outdated one.
      type: object
      properties:
        step_id: {type: string, description: "The step that it is on, or that holds its text."}
        source: {$ref: '#/components/schemas/TextRange'}
        quote: {$ref: '#/components/schemas/TextRange'}
        occurrence: {type: integer, description: "Counts the selection, which is at `quote`, from 1 among its repeats in the rendered blocks that `source` touches. Both are absent if its place is not known."}
        diff: {$ref: '#/components/schemas/DiffLine'}
        outdated: {type: boolean, description: "Says that its text is gone."}
    CommentAdded:
      type: object
      required: [comment]
      properties:
        comment: {$ref: '#/components/schemas/Comment'}
        told: {$ref: '#/components/schemas/Told'}
        retry: {$ref: '#/components/schemas/CommentRetry'}
    CommentChanged:
      type: object
      required: [comment_id]
      properties:
        comment_id: {type: string}
        text: {type: string, description: "Of a reply."}
        mentions: {type: array, items: {$ref: '#/components/schemas/Mention'}}
        told: {$ref: '#/components/schemas/Told'}
        retry: {$ref: '#/components/schemas/CommentRetry'}
    CommentRetry:
      description: The key under which it was sent, and what tells a retry from another request.
      type: object
      required: [id, digest]
      properties:
        id: {type: string}
        digest: {type: string}
    CommentsMoved:
      type: object
      required: [revision, anchors]
      properties:
        revision: {type: integer}
        anchors:
          description: By comment id. Resolved comments are left out, and stay behind.
          type: object
          additionalProperties: {$ref: '#/components/schemas/Anchor'}
