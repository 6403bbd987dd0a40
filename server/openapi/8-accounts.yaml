paths:
  /api/v1/me:
    get:
      operationId: getIdentity
      tags: [Accounts]
      summary: Ask whom the credential speaks for
      description: A person or an agent.
      responses:
        "200":
          description: The person, and the kind of credential.
          content: {application/json: {schema: {$ref: '#/components/schemas/Identity'}}}
  /api/v1/users:
    get:
      operationId: listUsers
      tags: [Accounts]
      summary: List people, 100 at a time
      description: A person.
      parameters: [{$ref: '#/components/parameters/Cursor'}]
      responses:
        "200":
          description: A page.
          content: {application/json: {schema: {$ref: '#/components/schemas/Users'}}}
    post:
      operationId: inviteUser
      tags: [Accounts]
      summary: Invite a person
      description: An administrator.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewUser'}}}
      responses:
        "201":
          description: The account, and the link that signs its person in.
          content: {application/json: {schema: {$ref: '#/components/schemas/Invitation'}}}
      x-errors: [413]
  /api/v1/users/{id}:
    parameters:
      - {name: id, in: path, required: true, description: "The person's id.", schema: {type: string}}
    patch:
      operationId: changeUser
      tags: [Accounts]
      summary: Rename, promote or disable a person
      description: An administrator, or a person for their own name. Removing the last administrator gives `wrong_state`.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/UserChange'}}}
      responses:
        "200":
          description: The person.
          content: {application/json: {schema: {$ref: '#/components/schemas/User'}}}
      x-errors: [404, 409, 413]
  /api/v1/tokens:
    post:
      operationId: createToken
      tags: [Accounts]
      summary: Make a token
      description: A person.
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewToken'}}}
      responses:
        "201":
          description: The token.
          content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}
      x-errors: [404, 409, 413]
  /api/v1/tokens/{id}:
    parameters:
      - {name: id, in: path, required: true, description: "The token's id.", schema: {type: string}}
    delete:
      operationId: revokeToken
      tags: [Accounts]
      summary: Revoke a token
      description: Its person.
      responses:
        "204": {description: It is revoked.}
      x-errors: [404]
  /api/v1/sign-in-links:
    post:
      operationId: createSignInLink
      tags: [Accounts]
      summary: Make a link that signs another browser in
      description: A person. The link ends if the caller's credential is revoked.
      responses:
        "201":
          description: The link, which works once.
          content: {application/json: {schema: {$ref: '#/components/schemas/SignInLink'}}}
  /api/v1/logins:
    post:
      operationId: startLogin
      tags: [Accounts]
      summary: Ask for an agent token from a terminal
      description: A login must be confirmed and collected within 10 minutes, and up to 100 may wait.
      security: []
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/NewLogin'}}}
      responses:
        "201":
          description: A person confirms at `url`.
          content: {application/json: {schema: {$ref: '#/components/schemas/Login'}}}
      x-errors: [400, 403, 409, 413, 429, 500, 503]
  /api/v1/logins/collect:
    post:
      operationId: collectLogin
      tags: [Accounts]
      summary: Collect the token of a login
      description: A login that was refused, has expired or has been collected gives `not_found`.
      security: []
      parameters: [{$ref: '#/components/parameters/Wait'}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/CollectLogin'}}}
      responses:
        "200":
          description: The token, once.
          content: {application/json: {schema: {$ref: '#/components/schemas/Token'}}}
        "202":
          description: Nobody has confirmed yet.
          content: {application/json: {schema: {$ref: '#/components/schemas/Empty'}}}
      x-errors: [400, 403, 404, 413, 429, 500, 503]
  /api/v1/push:
    get:
      operationId: getPush
      tags: [Accounts]
      summary: Read this browser's push settings
      security: [{browser: []}]
      responses:
        "200":
          description: The settings.
          content: {application/json: {schema: {$ref: '#/components/schemas/Push'}}}
      x-errors: [400, 401, 403, 429, 500, 503]
    put:
      operationId: subscribeToPush
      tags: [Accounts]
      summary: Replace this browser's push subscription
      security: [{browser: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: '#/components/schemas/Subscription'}}}
      responses:
        "204": {description: It is stored.}
      x-errors: [400, 401, 403, 413, 429, 500, 503]
    delete:
      operationId: unsubscribeFromPush
      tags: [Accounts]
      summary: End this browser's push subscription
      security: [{browser: []}]
      responses:
        "204": {description: It has none.}
      x-errors: [400, 401, 403, 429, 500, 503]

components:
  schemas:
    Identity:
      type: object
      required: [user_id, name, kind]
      properties:
        user_id: {type: string}
        name: {type: string}
        kind: {type: string, x-extensible-enum: [personal, agent, browser]}
    Users:
      type: object
      required: [users]
      properties:
        users: {type: array, items: {$ref: '#/components/schemas/User'}}
        next_cursor: {type: string, description: "Left out of the last page."}
    User:
      type: object
      required: [id, name, label, admin, disabled]
      properties:
        id: {type: string}
        name: {type: string}
        label: {type: string, description: "The name as it is shown and recorded, with a number if someone had it first: `Sam #2`."}
        email: {type: string, description: "Only for a person who signs in through an identity provider."}
        admin: {type: boolean}
        disabled: {type: boolean}
        invited: {type: boolean, description: "True until an invited person first signs in."}
    NewUser:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, description: "1 to 80 characters, of which one must show. Control and format characters are refused, except a zero-width joiner or non-joiner between two visible ones."}
    Invitation:
      type: object
      required: [id, name, sign_in_url]
      properties:
        id: {type: string}
        name: {type: string}
        sign_in_url: {type: string, description: "It works once, within 7 days."}
    UserChange:
      description: What is left out stays as it is.
      type: object
      additionalProperties: false
      properties:
        name: {type: string, description: "As in `NewUser`."}
        admin: {type: boolean}
        disabled: {type: boolean}
    NewToken:
      type: object
      additionalProperties: false
      required: [kind]
      properties:
        kind: {type: string, enum: [agent, personal]}
        name: {type: string, description: "The name that an agent token's events appear under. Up to 80 characters."}
        user_id: {type: string, description: "Whose it is to be. Only an administrator may name someone else."}
    Token:
      type: object
      required: [id, token]
      properties:
        id: {type: string}
        token: {type: string, description: "The secret. It is never shown again."}
    SignInLink:
      type: object
      required: [url, expires_in]
      properties:
        url: {type: string}
        expires_in: {type: number, description: "Seconds."}
    NewLogin:
      type: object
      additionalProperties: false
      required: [name]
      properties:
        name: {type: string, description: "Tells the person who confirms which machine is asking. Up to 80 characters."}
    Login:
      type: object
      required: [url, code, secret, expires_in]
      properties:
        url: {type: string}
        code: {type: string, description: "The page at `url` shows it, for the person to compare."}
        secret: {type: string, description: "Collects the token."}
        expires_in: {type: number, description: "Seconds."}
    CollectLogin:
      type: object
      additionalProperties: false
      required: [secret]
      properties:
        secret: {type: string}
    Push:
      type: object
      required: [public_key]
      properties:
        public_key: {type: string, description: "The server's VAPID key."}
        endpoint: {type: string, description: "Where this browser's pushes go."}
    Subscription:
      type: object
      additionalProperties: false
      required: [endpoint, keys]
      properties:
        endpoint: {type: string, description: "At a known push service, and of up to 4,096 bytes."}
        keys:
          type: object
          additionalProperties: false
          required: [p256dh, auth]
          properties:
            p256dh: {type: string}
            auth: {type: string}
