openapi: 3.0.3
info: { title: Shop, version: "1" }
servers:
  - url: https://{region}.shop.test/{version}
    variables:
      region: { default: eu }
      version: { default: v1, enum: [v1, beta] }
paths:
  /items:
    get:
      operationId: listItems
      parameters:
        - { name: pageSize, in: query, schema: { type: integer, format: int32, minimum: 0, exclusiveMinimum: true } }
        - { name: reverse, in: query, schema: { type: boolean } }
        - { name: tag, in: query, schema: &tags { type: array, items: { enum: [a, b] } } }
        - { name: ids, in: query, explode: false, schema: { type: array, items: { type: integer } } }
        - { name: price, in: query, style: deepObject, schema: { properties: { max: { type: number } } } }
        - { name: where, in: query, content: { application/json: { schema: { type: object } } } }
      responses:
        200:
          description: A page
          content:
            application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Item" } } }
            text/event-stream: { schema: { $ref: "#/components/schemas/Item" } }
        4XX: { $ref: "#/components/responses/Problem" }
    post:
      operationId: createItem
      parameters:
        - { name: Shop-Id, in: header, required: true, schema: { type: string, pattern: "^s_" }, example: s_1 }
      requestBody:
        required: true
        content:
          application/json: &item { schema: { $ref: "#/components/schemas/Item" } }
          application/x-www-form-urlencoded: { <<: *item, encoding: { parts: { style: deepObject } } }
          application/x-ndjson: *item
          multipart/form-data:
            schema: { required: [file], properties: { file: { type: string, format: binary }, size: { type: integer } } }
      responses:
        201: { description: Made, content: { application/json: *item } }
  /items/count:
    get:
      parameters: [{ name: kind, in: query, required: true, schema: { type: string } }]
      responses: { 200: { description: A number, content: { text/plain: { schema: { type: string } } } } }
  /items/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      operationId: getItem
      responses: { 200: { description: It, content: { application/json: { <<: *item } } } }
    patch:
      operationId: updateItem
      requestBody:
        content:
          application/merge-patch+json:
            schema: { properties: { name: { type: string }, inStock: { type: boolean }, tags: *tags } }
      responses: { 204: { description: Done } }
  /items/{id}/photo.{type}:
    get:
      parameters: [{ name: size, in: query, schema: { type: string, format: paper, maxLenght: 2 } }]
      responses: { 200: { description: A photo } }
components:
  securitySchemes:
    key: { type: apiKey, in: query, name: api_key }
  parameters:
    Id: { name: id, in: path, required: true, schema: { type: integer, maximum: 99 } }
  responses:
    Problem: { description: Why, content: { application/json: { schema: { required: [message] } } } }
  schemas:
    Item:
      type: object
      required: [id, name]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string, maxLength: 8 }
        note: { type: string, nullable: true }
        madeAt: { type: string, format: date-time }
        password: { type: string, minLength: 20, writeOnly: true }
        parts: { type: array, items: { $ref: "#/components/schemas/Item" } }
        payment:
          oneOf:
            - { required: [card], properties: { card: { type: string } } }
            - { required: [iban], properties: { iban: { type: string } } }
