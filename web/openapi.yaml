openapi: 3.1.0
info:
  title: Hearth
  version: "1"
  description: A body may have 1 MB unless its route says otherwise. Later releases may add fields.
servers: [{url: "http://localhost:7860"}]
security: [{token: []}]
paths:
  /api/chat:
    post:
      summary: Run one turn
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Chat"}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Event"}}, text/event-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/conversations:
    get:
      summary: List or search the conversations, the latest first
      parameters: [{name: q, in: query, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Conversation"}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/conversations/{id}:
    get:
      summary: Give a conversation's log
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Event"}}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      summary: Rename a conversation
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [title], properties: {title: {type: string}}}}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      summary: Erase a conversation
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/conversations/{id}/events:
    get:
      summary: Stream the events after a number, or after Last-Event-ID, until no turn is running
      parameters: [{name: id, in: path, required: true, schema: {type: string}}, {name: after, in: query, schema: {type: integer}}]
      responses:
        "200": {description: Done, content: {text/event-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/conversations/{id}/answer:
    post:
      summary: Settle an ask, or give the steps of a plan under review
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [call_id], properties: {call_id: {type: string}, allow: {type: boolean}, grant: {type: boolean}, text: {type: string}}}}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/conversations/{id}/stop:
    post:
      summary: Stop the running turn
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/conversations/{id}/branch:
    post:
      summary: Start a conversation with all that came before the prompt of this number
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [before], properties: {before: {type: integer}}}}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/memory:
    get:
      summary: List or search the memories
      parameters: [{name: q, in: query, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {$ref: "#/components/schemas/Memory"}}}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      summary: Store a memory
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Memory"}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Memory"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/memory/{id}:
    put:
      summary: Replace a memory's text; it gets a new id
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}}}}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Memory"}}}}
        default: {$ref: "#/components/responses/Problem"}
    delete:
      summary: Forget a memory
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/metrics:
    get:
      summary: Sum up from 1 to 366 days, by default 7
      parameters: [{name: days, in: query, schema: {type: integer}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Metrics"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/requests:
    get:
      summary: List the last 10,000 requests that Hearth made
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {type: object, required: [time, method, host, detail], properties: {time: {type: string}, method: {type: string}, host: {type: string}, detail: {type: string}}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/files:
    get:
      summary: List up to 2,000 entries of a folder of the workspace
      parameters: [{name: path, in: query, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [entries, more], properties: {entries: {type: array}, more: {type: boolean}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/file:
    get:
      summary: Download a file of the workspace
      parameters: [{name: path, in: query, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/octet-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
    post:
      summary: Save up to 64 MB in the workspace, under a numbered name if path is taken
      parameters: [{name: path, in: query, schema: {type: string}}]
      requestBody: {required: true, content: {application/octet-stream: {}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [path], properties: {path: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/preview:
    get:
      summary: Give the start of a file as read_file does
      parameters: [{name: path, in: query, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/undo:
    post:
      summary: Take back the last turn that changed a file, if it is that of this prompt or none is given
      requestBody: {required: true, content: {application/json: {schema: {type: object, properties: {session: {type: string}, seq: {type: integer}}}}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [restored, kept], properties: {restored: {type: array}, kept: {type: array}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/folders:
    get:
      summary: List the folders in any folder of this computer
      parameters: [{name: path, in: query, schema: {type: string}}]
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [path, parent, folders], properties: {path: {type: string}, parent: {type: string}, folders: {type: array}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/tools:
    get:
      summary: List the tools and their saved rules
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: array, items: {type: object, required: [name, doc, rule], properties: {name: {type: string}, doc: {type: string}, rule: {type: string}}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/tools/{id}:
    put:
      summary: Save a tool's rule (allow, ask, always, deny, or empty for the default)
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [rule], properties: {rule: {type: string}}}}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/extensions:
    get:
      summary: List the extensions, what is broken, and the commands that the workspace asks to have trusted
      responses:
        "200":
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [items, problems, workspace]
                properties:
                  items: {type: array, items: {type: object, required: [kind, name, about, from], properties: {kind: {type: string}, name: {type: string}, about: {type: string}, from: {type: string}}}}
                  problems: {type: array, items: {type: string}}
                  workspace: {type: object, required: [commands, digest, trusted], properties: {commands: {type: array, items: {type: string}}, digest: {type: string}, trusted: {type: boolean}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/trust:
    put:
      summary: Trust the workspace's commands that have this digest; an empty one takes trust back
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [digest], properties: {digest: {type: string}}}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/rules:
    get:
      summary: Give the workspace's rules
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [file, text], properties: {file: {type: string}, text: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      summary: Replace the workspace's rules
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}}}}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/settings:
    get:
      summary: Give the settings in force
      responses:
        "200": {description: Done, content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}
        default: {$ref: "#/components/responses/Problem"}
    patch:
      summary: Change and save the settings that are given
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Settings"}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/models:
    post:
      summary: Add a GGUF file or a Hugging Face repository to the catalogue
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [source], properties: {source: {type: string}}}}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [id], properties: {id: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/models/{id}:
    delete:
      summary: Delete a downloaded model, or forget an added one
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/remote:
    post:
      summary: Switch to a model on an OpenAI-compatible server
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [url], properties: {url: {type: string}, model: {type: string}}}}}}}
      responses:
        "204": {description: Done}
        default: {$ref: "#/components/responses/Problem"}
  /api/voice/hear:
    post:
      summary: Write down speech, in a language such as en, or else the one that is detected
      parameters: [{name: language, in: query, schema: {type: string}}]
      requestBody: {required: true, content: {audio/wav: {}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /api/voice/speak:
    post:
      summary: Read up to 20,000 bytes aloud in en, vi, zh or ru
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [text], properties: {text: {type: string}, language: {type: string}}}}}}}
      responses:
        "200": {description: Done, content: {audio/wav: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/models:
    get:
      summary: List the agent and the model in use, as OpenAI does
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [object, data], properties: {object: {type: string}, data: {type: array}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/chat/completions:
    post:
      summary: Complete a chat, as OpenAI does
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [model, messages], properties: {model: {type: string}, messages: {type: array}, tools: {type: array}, stream: {type: boolean}}}}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [id, choices, usage], properties: {id: {type: string}, choices: {type: array}, usage: {type: object}}}}}, text/event-stream: {}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/embeddings:
    post:
      summary: Embed a text or a list of them, as OpenAI does
      requestBody: {required: true, content: {application/json: {schema: {type: object, required: [input], properties: {input: {}, encoding_format: {type: string}}}}}}}
      responses:
        "200": {description: Done, content: {application/json: {schema: {type: object, required: [object, data], properties: {object: {type: string}, data: {type: array}}}}}}}
        default: {$ref: "#/components/responses/Problem"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Problem:
      description: 400 refused, 401 no token, 403 forbidden, 404 missing, 409 a turn is running, 413 too large, 429 the queue is full, 503 the model failed.
      content: {application/json: {schema: {type: object, properties: {error: {type: object, required: [message, type], properties: {message: {type: string}, type: {type: string}, code: {type: string}}}}}}}}
  schemas:
    Chat:
      type: object
      required: [message]
      properties:
        message: {type: string}
        session: {type: string}
        mode: {type: string}
        stream: {type: boolean}
        fresh: {type: boolean}
        ask: {type: boolean}
    Event:
      type: object
      required: [type, session]
      properties:
        type: {type: string}
        session: {type: string}
        seq: {type: integer}
        time: {type: string}
        text: {type: string}
        call_id: {type: string}
        tool: {type: string}
        args: {}
        output: {type: object}
        status: {type: string}
        answer: {type: string}
        problem: {type: string}
        receipt: {type: object}
        cached: {type: boolean}
        usage: {type: object}
    Conversation:
      type: object
      required: [id, title, turns, updated]
      properties:
        id: {type: string}
        title: {type: string}
        turns: {type: integer}
        updated: {type: string}
        match: {type: string}
    Memory:
      type: object
      required: [text]
      properties:
        text: {type: string}
        id: {type: integer}
        kind: {type: string}
        workspace: {type: string}
        importance: {type: number}
        time: {type: string}
        superseded: {type: boolean}
    Settings:
      type: object
      properties:
        workspace: {type: string}
        offline: {type: boolean}
        search_url: {type: string}
        max_steps: {type: integer}
        max_calls: {type: integer}
        window: {type: integer}
        model: {type: string}
        base_url: {type: string}
        machine: {type: string}
    Counts:
      type: object
      required: [start, turns, failed, prompt_tokens, cached_tokens, output_tokens, cache_hits, calls, errors, retries, speed]
      properties:
        start: {type: string}
        turns: {type: integer}
        failed: {type: integer}
        prompt_tokens: {type: integer}
        cached_tokens: {type: integer}
        output_tokens: {type: integer}
        cache_hits: {type: integer}
        calls: {type: integer}
        errors: {type: integer}
        retries: {type: integer}
        speed: {type: number}
    Metrics:
      type: object
      properties:
        total: {$ref: "#/components/schemas/Counts"}
        spans: {type: array, items: {$ref: "#/components/schemas/Counts"}}
        tools: {type: object, additionalProperties: {$ref: "#/components/schemas/Counts"}}
        alerts: {type: array, items: {type: object, required: [level, kind, value], properties: {level: {type: string}, kind: {type: string}, value: {type: integer}, session: {type: string}}}}}
