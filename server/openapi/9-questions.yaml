paths:
  /api/v1/sessions/{id}/questions:
    parameters: [{$ref: '#/components/parameters/Session'}]
    post:
      operationId: askAgent
      tags: [Comments]
      summary: Ask the agent a question during a review
      description: |
        An approver. The review goes on, and the asker does not become an author. To ask on a thread, give `ask` with a comment or a reply.
        It is `wrong_state` unless a plan is in review and its agent has declared `answer`.
        Up to 5 questions may wait, each for 15 minutes, and a revision may have 50 in all.
      parameters: [{$ref: '#/components/parameters/Brief'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewQuestion'}}}
      responses:
        "200":
          description: The session, with the question last in `questions` unless it has been closed.
          content: {application/json: {schema: {$ref: '#/components/schemas/Session'}}}
      x-errors: [404, 409, 413]
  /api/v1/sessions/{id}/questions/{question}/answer:
    parameters:
      - {$ref: '#/components/parameters/Session'}
      - {name: question, in: path, required: true, schema: {type: string}}
    post:
      operationId: answerQuestion
      tags: [Comments]
      summary: Answer a reviewer's question
      description: |
        The agent, which hears of questions by waiting on the review's call with `questions=true`. Repeating an answer does nothing.
        One to a question on a thread is a reply there, unless the thread is resolved or full. A question that no longer waits, as after a verdict, gives `wrong_state`.
        Either way, wait on the call again.
      parameters: [{$ref: '#/components/parameters/Generation'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/QuestionAnswer'}}}
      responses:
        "200":
          description: The head of the log.
          content: {application/json: {schema: {$ref: '#/components/schemas/Posted'}}}
      x-errors: [404, 409, 413]

components:
  schemas:
    NewQuestion:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        id: {type: string, description: "A key that makes a retry harmless."}
        text: {type: string, description: "Up to 4,000 characters."}
    QuestionAnswer:
      description: Give one of the two.
      type: object
      additionalProperties: false
      properties:
        text: {type: string, description: "The answer: Markdown, of up to 10,000 characters."}
        error: {type: string, description: "Why there is none, in up to 2,000 characters."}
    ReviewerQuestion:
      type: object
      required: [id, text, by, at, plan_number, revision, expires_at]
      properties:
        id: {type: string}
        text: {type: string}
        by: {$ref: '#/components/schemas/Actor'}
        at: {type: string, format: date-time}
        plan_number: {type: integer}
        revision: {type: integer}
        comment_id: {type: string, description: "The thread on which it was asked, if any."}
        expires_at: {type: string, format: date-time, description: "When it is dropped, if it has no answer."}
        thread: {type: string, description: "Only in a call: that thread, in words for a model."}
        plan: {type: string, description: "Only in a call: the text in review, if a person has edited it."}
    QuestionAsked:
      type: object
      required: [question]
      properties:
        question: {$ref: '#/components/schemas/ReviewerQuestion'}
        retry: {$ref: '#/components/schemas/CommentRetry'}
    QuestionClosed:
      type: object
      required: [question]
      properties:
        question: {$ref: '#/components/schemas/ReviewerQuestion'}
        answer: {type: string}
        replied: {type: boolean, description: "Says that the answer is also a reply on the question's thread."}
        reason: {type: string, description: "Why there is no answer."}
