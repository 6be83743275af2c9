version: 2
config: { base_url: "https://api.hetzner.cloud/v1", token: fake-token }
ignore_headers: [user-agent]
header_sets:
  auth:
    authorization: { $$template: "Bearer {token}" }
    accept: { $$by_half: { python: application/json, go: { $$absent: true } }, reason: the API only speaks JSON }
x-key: &key { id: 7, name: laptop, labels: { team: a }, created: "2030-01-02T03:04:05Z" }

operations:
  - name: get_by_id
    call: &get_by_id { go: SSHKey.GetByID, python: ssh_keys.get_by_id }
    input: { id: 7 }
    response: { ssh_key: *key }
    expect:
      wire: &get { method: GET, path: /ssh_keys/7, headers: auth }
      result: *key

  - name: not_found
    call: *get_by_id
    input: { id: 7 }
    response_status: 404
    response: { error: { code: not_found, message: No such key., details: {} } }
    expect: { wire: *get, error: { code: not_found } }
    known:
      go: { reason: returns nil and no error, at: [/error] }

  - name: get_by_name
    call: { go: SSHKey.GetByName, python: ssh_keys.get_by_name }
    input: { name: a b&c }
    response: { ssh_keys: [] }
    expect:
      wire: { method: GET, path: /ssh_keys, query: { name: a b&c }, headers: auth }
      result: null

  - name: get_all
    call: { go: SSHKey.All, python: ssh_keys.get_all }
    exchanges:
      - wire: { method: GET, path: /ssh_keys, query: { page: "1", per_page: "50" }, headers: auth }
        reply: { body: { ssh_keys: [*key], meta: { pagination: { page: 1, per_page: 50, next_page: 2 } } } }
      - wire: { method: GET, path: /ssh_keys, query: { page: "2", per_page: "50" }, headers: auth }
        reply: { body: { ssh_keys: [], meta: { pagination: { page: 2, per_page: 50, next_page: null } } } }
    expect: { result: [*key] }

  - name: create
    call: { go: SSHKey.Create, python: ssh_keys.create }
    input: &new { name: laptop, public_key: ssh-ed25519 AAAA, labels: { team: a } }
    response_status: 201
    response: { ssh_key: *key }
    expect:
      wire: { method: POST, path: /ssh_keys, headers: [auth, { content-type: application/json }], body: *new }
      result: *key

  - name: delete
    call: { go: SSHKey.Delete, python: ssh_keys.delete }
    input: { ssh_key: { id: 7 } }
    exchanges:
      - wire: { method: DELETE, path: /ssh_keys/7, headers: auth }
        reply: { status: 204 }
    expect: { result: null }

  - name: retries_a_bad_gateway
    call: *get_by_id
    input: { id: 7 }
    exchanges:
      - { wire: *get, reply: { status: 502, body_text: Bad Gateway } }
      - { wire: *get, reply: { body: { ssh_key: *key } } }
    expect: { result: *key }
    known:
      go: { reason: does not retry, at: [/requests, /error] }
