openapi: 3.1.0
info:
  title: Chat
  description: A reply that comes a few words at a time.
  version: 1.0.0
servers:
  - url: https://api.chat.example
paths:
  /reply:
    get:
      operationId: streamReply
      summary: Stream the reply
      responses:
        '200':
          description: One event for each piece of the reply.
          content:
            text/event-stream:
              schema:
                type: object
                required: [text]
                properties:
                  text:
                    type: string
